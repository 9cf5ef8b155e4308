variable "service" {
  default = null
}

variable "networks" {
  default = []
}

resource "google_container_cluster" "apps" {
  name     = "apps"
  project  = "lantern-prod"
  location = "us-central1"
  network  = "core"

  logging_service = var.service

  dynamic "master_authorized_networks_config" {
    for_each = length(var.networks) > 0 ? [1] : []
    content {
      dynamic "cidr_blocks" {
        for_each = var.networks
        content {
          cidr_block   = cidr_blocks.value.range
          display_name = cidr_blocks.value.name
        }
      }
    }
  }
}
