variable "name" {}

variable "settings" {}

variable "note" {
  default  = "No note"
  nullable = false
}

resource "google_compute_backend_service" "this" {
  name        = var.name
  description = var.note
  timeout_sec = var.settings.timeout

  dynamic "backend" {
    for_each = var.settings.zones
    iterator = zone
    content {
      group = "https://www.googleapis.com/compute/v1/projects/lantern-prod/zones/us-central1-${zone.value}/instanceGroups/g"
    }
  }

  dynamic "log_config" {
    for_each = var.settings.logging[*]
    content {
      enable      = true
      sample_rate = log_config.value.rate
    }
  }
}

output "folder" {
  value = path.module
}
