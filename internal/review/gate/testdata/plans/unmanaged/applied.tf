import {
  to = google_compute_router.outbound
  id = "projects/lantern-prod/regions/us-central1/routers/outbound"
}

resource "google_compute_router" "outbound" {
  name    = "outbound"
  project = "lantern-prod"
  region  = "us-central1"
  network = "core"

  lifecycle {
    ignore_changes = all
  }
}
