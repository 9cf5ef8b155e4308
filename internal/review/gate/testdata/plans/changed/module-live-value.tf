variable "timeout" {
  default = 7
}

module "ledger" {
  source  = "./modules/ledger"
  timeout = var.timeout
}

moved {
  from = google_compute_region_backend_service.ledger
  to   = module.ledger.google_compute_region_backend_service.ledger
}
