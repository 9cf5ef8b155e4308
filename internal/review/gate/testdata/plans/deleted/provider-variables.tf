variable "project" {
  default = "lantern-prod"
}

variable "region" {
  default = "us-central1"
}

provider "google" {
  project = var.project
  region  = var.region
}

resource "google_compute_router" "outbound" {
  name    = "outbound"
  network = "core"
}

resource "google_compute_router_nat" "partners" {
  name                               = "partners"
  region                             = google_compute_router.outbound.region
  router                             = google_compute_router.outbound.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}
