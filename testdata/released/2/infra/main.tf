variable "project" {}
variable "deadline" {}
variable "priority" {}

resource "google_pubsub_subscription" "mailer" {
  project              = var.project
  name                 = "mailer"
  topic                = "projects/${var.project}/topics/orders"
  ack_deadline_seconds = var.deadline
}

resource "google_compute_firewall" "ssh" {
  project       = var.project
  name          = "allow-ssh"
  network       = "core"
  priority      = var.priority
  source_ranges = ["35.235.240.0/20"]

  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}
