resource "google_compute_router" "edge" {
  description = "Overridden"
}
