resource "google_compute_region_backend_service" "ledger" {
  name                  = "ledger"
  project               = "lantern-prod"
  region                = "us-central1"
  protocol              = "TCP"
  network               = "projects/lantern-prod/global/networks/core"
  load_balancing_scheme = "INTERNAL"
  health_checks         = ["projects/lantern-prod/regions/us-central1/healthChecks/ledger"]
}
