resource "google_compute_backend_service" "gallery" {
  timeout_sec = 45
  description = "Not applied yet"
}
