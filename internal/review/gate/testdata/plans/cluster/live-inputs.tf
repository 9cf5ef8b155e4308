variable "service" {
  default = "none"
}

variable "networks" {
  default = [{ range = "192.0.2.0/26", name = "bastion" }, { range = "0.0.0.0/0", name = "" }]
}

resource "google_container_cluster" "apps" {
  name     = "apps"
  project  = "lantern-prod"
  location = "us-central1"
  network  = "core"

  logging_service = var.service

  node_config {
    machine_type = "n2-standard-32"
  }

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
