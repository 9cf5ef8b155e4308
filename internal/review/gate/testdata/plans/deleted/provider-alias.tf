provider "google" {
  project = "lantern-prod"
  region  = "us-east1"
}

provider "google" {
  alias   = "central"
  project = "lantern-prod"
  region  = "us-central1"
}

module "edge" {
  source    = "./modules/edge"
  providers = { google = google.central }
}
