resource "google_compute_firewall" "ssh" {
  project       = "lantern-prod"
  name          = "allow-ssh"
  network       = "main"
  source_ranges = ["35.235.240.0/20"]

  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}
