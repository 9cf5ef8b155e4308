locals {
  env   = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  extra = read_terragrunt_config("${get_terragrunt_dir()}/absent.hcl", { inputs = { extra = "none" } })
  teams = yamldecode(file("teams.yaml"))
}

remote_state {
  backend = "local"
  config  = { path = "${get_parent_terragrunt_dir()}/states/${path_relative_to_include()}.tfstate" }
}

inputs = merge(local.env.inputs, local.extra.inputs, {
  retention   = "3600s"
  labels      = { team = local.teams.owner, env = local.env.locals.name }
  regions     = ["europe-west1"]
  to_include  = path_relative_to_include()
  from_parent = path_relative_from_include()
  parent      = get_parent_terragrunt_dir()
  own         = get_terragrunt_dir()
})
