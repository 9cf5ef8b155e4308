locals {
  name = "prod"
}

inputs = {
  read_in    = get_terragrunt_dir()
  read_for   = get_original_terragrunt_dir()
  read_below = path_relative_to_include()
  read_teams = find_in_parent_folders("teams.yaml")
}
