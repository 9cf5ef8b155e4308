include "root" {
  path           = find_in_parent_folders("root.hcl")
  merge_strategy = "deep"
  expose         = true
}

include "topic" {
  path           = "../../_common/topic.hcl"
  merge_strategy = "deep"
  expose         = true
}

feature "tier" {
  default = "gold"
}

inputs = {
  labels    = { tier = feature.tier.value }
  regions   = ["europe-north1"]
  switches  = { on = false, count = 0, text = "", gone = null, nested = { a = [2] } }
  exposed   = [include.topic.locals.prefix, include.root.locals.env.locals.name, include.topic.inputs.name]
  named     = path_relative_to_include("topic")
  from_root = get_path_from_repo_root()
  to_root   = get_path_to_repo_root()
  fallbacks = [get_env("NOT_SET_ANYWHERE", "unset"), find_in_parent_folders("absent.hcl", "none")]
  commands  = get_terraform_commands_that_need_vars()
}
