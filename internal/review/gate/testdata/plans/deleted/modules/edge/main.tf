resource "google_compute_router" "outbound" {
  name    = "outbound"
  network = "core"
}

resource "google_compute_router_nat" "partners" {
  name                               = "partners"
  router                             = google_compute_router.outbound.name
  nat_ip_allocate_option             = "AUTO_ONLY"
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}
