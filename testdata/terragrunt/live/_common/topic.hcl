locals {
  prefix = "shop"
}

terraform {
  source = "${get_repo_root()}/modules//topic"
}

inputs = {
  name     = "${local.prefix}-${basename(get_terragrunt_dir())}"
  labels   = { kind = "topic" }
  regions  = ["europe-west4"]
  switches = { on = true, count = 3, text = "x", gone = "y", nested = { a = [1], b = 1 } }
}
