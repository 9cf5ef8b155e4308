variable "topics" {
  type = set(string)
}

variable "retention_days" {
  type = number
}

module "shop" {
  source = "../modules/shop"

  project        = "lantern-${terraform.workspace}"
  topics         = var.topics
  retention_days = var.retention_days
}
