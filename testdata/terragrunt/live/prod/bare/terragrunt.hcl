include {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}

terraform {
  source = "../../../modules/topic"
}

inputs = {
  name   = "bare-${include.locals.env.locals.name}"
  labels = null
}
