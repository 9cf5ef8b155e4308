provider "google" {
  project = "lantern-prod"
  region  = "us-central1"
}
