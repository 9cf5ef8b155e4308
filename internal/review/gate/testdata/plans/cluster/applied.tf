import {
  to = google_container_cluster.apps
  id = "projects/lantern-prod/locations/us-central1/clusters/apps"
}

resource "google_container_cluster" "apps" {
  name     = "apps"
  project  = "lantern-prod"
  location = "us-central1"
  network  = "core"

  lifecycle {
    ignore_changes = all
  }
}
