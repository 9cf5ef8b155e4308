include "root" {
  path = find_in_parent_folders("root.hcl")
}

include "topic" {
  path           = "${get_terragrunt_dir()}/../../_common/topic.hcl"
  merge_strategy = "no_merge"
  expose         = true
}

terraform {
  source = include.topic.terraform.source
}

inputs = merge(jsondecode(read_tfvars_file("sizes.tfvars")), {
  name = "${include.topic.locals.prefix}-log"
})
