variable "project" {
  type = string
}

variable "topics" {
  type = set(string)
}

variable "retention_days" {
  type = number
}

resource "google_pubsub_topic" "this" {
  for_each = var.topics

  project                    = var.project
  name                       = each.key
  message_retention_duration = "${var.retention_days * 86400}s"
}

resource "google_storage_bucket" "photos" {
  project                     = var.project
  name                        = "${var.project}-photos"
  location                    = "US"
  uniform_bucket_level_access = true
}
