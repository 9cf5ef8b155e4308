variable "name" {
  type = string
}

variable "retention" {
  type    = string
  default = "600s"
}

variable "labels" {
  type    = map(string)
  default = {}
}

variable "regions" {
  type    = list(string)
  default = []
}

resource "google_pubsub_topic" "this" {
  name                       = var.name
  labels                     = var.labels
  message_retention_duration = var.retention

  message_storage_policy {
    allowed_persistence_regions = var.regions
  }
}
