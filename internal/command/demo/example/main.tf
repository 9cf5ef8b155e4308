# The code of a made-up project, as it was before its bad week.

locals {
  project = "lantern-prod"
}

variable "pools" {
  type = map(object({ min_nodes = number, max_nodes = number }))
}

variable "ssh_ranges" {
  type = list(string)
}

variable "mailer_api_key" {
  type      = string
  sensitive = true
}

resource "google_compute_backend_service" "gallery" {
  name    = "gallery"
  project = local.project

  protocol                        = "HTTP2"
  connection_draining_timeout_sec = 0
  health_checks                   = ["projects/${local.project}/global/healthChecks/gallery"]
  load_balancing_scheme           = "EXTERNAL_MANAGED"
  port_name                       = "grpc"
  security_policy                 = "projects/${local.project}/global/securityPolicies/waf"
  timeout_sec                     = 45

  backend {
    group           = "projects/${local.project}/zones/us-central1-a/instanceGroups/gallery"
    max_utilization = 0.7
  }

  backend {
    group           = "projects/${local.project}/zones/us-central1-f/instanceGroups/gallery"
    max_utilization = 0.7
  }

  log_config {
    enable      = true
    sample_rate = 0.25
  }
}

resource "google_compute_region_backend_service" "ledger" {
  name    = "ledger"
  project = local.project
  region  = "us-central1"

  protocol              = "TCP"
  health_checks         = ["projects/${local.project}/regions/us-central1/healthChecks/ledger"]
  load_balancing_scheme = "INTERNAL"
  network               = "projects/${local.project}/global/networks/core"
  session_affinity      = "CLIENT_IP"
  timeout_sec           = 30

  backend {
    group          = "projects/${local.project}/zones/us-central1-a/instanceGroups/ledger"
    balancing_mode = "CONNECTION"
  }
}

resource "google_container_cluster" "apps" {
  name     = "apps"
  project  = local.project
  location = "us-central1"

  default_max_pods_per_node = 64
  network                   = "projects/${local.project}/global/networks/core"
  node_locations            = ["us-central1-a", "us-central1-f"]
  subnetwork                = "projects/${local.project}/regions/us-central1/subnetworks/nodes"

  resource_labels = {
    owner = "sre"
  }

  ip_allocation_policy {
    cluster_secondary_range_name  = "pod-range"
    services_secondary_range_name = "service-range"
  }

  maintenance_policy {
    daily_maintenance_window {
      start_time = "07:00"
    }
  }

  master_authorized_networks_config {
    cidr_blocks {
      cidr_block   = "192.0.2.0/26"
      display_name = "bastion"
    }
  }

  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "10.66.0.0/28"
  }

  release_channel {
    channel = "STABLE"
  }

  workload_identity_config {
    workload_pool = "${local.project}.svc.id.goog"
  }
}

resource "google_container_node_pool" "render" {
  name     = "render"
  cluster  = google_container_cluster.apps.name
  project  = local.project
  location = "us-central1"

  node_count     = 3
  node_locations = ["us-central1-a"]

  node_config {
    disk_size_gb    = 80
    disk_type       = "pd-ssd"
    image_type      = "COS_CONTAINERD"
    machine_type    = "c2-standard-16"
    oauth_scopes    = ["https://www.googleapis.com/auth/cloud-platform"]
    service_account = "gke-nodes@${local.project}.iam.gserviceaccount.com"

    shielded_instance_config {
      enable_secure_boot = true
    }

    taint {
      key    = "workload"
      effect = "NO_SCHEDULE"
      value  = "render"
    }
  }

  upgrade_settings {
    max_surge = 2
  }
}

resource "google_container_node_pool" "web" {
  name     = "web"
  cluster  = google_container_cluster.apps.name
  project  = local.project
  location = "us-central1"

  autoscaling {
    location_policy = "BALANCED"
    max_node_count  = var.pools["web"].max_nodes
    min_node_count  = var.pools["web"].min_nodes
  }

  node_config {
    disk_size_gb    = 80
    disk_type       = "pd-ssd"
    image_type      = "COS_CONTAINERD"
    machine_type    = "n2-standard-8"
    oauth_scopes    = ["https://www.googleapis.com/auth/cloud-platform"]
    service_account = "gke-nodes@${local.project}.iam.gserviceaccount.com"

    shielded_instance_config {
      enable_secure_boot = true
    }
  }

  upgrade_settings {
    max_surge = 2
  }
}

resource "google_container_attached_cluster" "studio" {
  name     = "studio"
  project  = local.project
  location = "us-east4"

  distribution     = "eks"
  platform_version = "1.34.0-gke.2"

  annotations = {
    site = "east"
  }

  authorization {
    admin_users = ["sre@example.com"]
  }

  fleet {
    project = "projects/703642043597"
  }

  logging_config {
    component_config {
      enable_components = ["SYSTEM_COMPONENTS"]
    }
  }

  oidc_config {
    issuer_url = "https://oidc.example.com/studio"
  }
}

resource "google_cloudfunctions_function" "send_invoice" {
  name    = "send-invoice"
  project = local.project
  region  = "us-central1"

  available_memory_mb   = 1024
  entry_point           = "Send"
  ingress_settings      = "ALLOW_INTERNAL_ONLY"
  max_instances         = 5
  runtime               = "go123"
  service_account_email = "invoices@${local.project}.iam.gserviceaccount.com"
  source_archive_bucket = "lantern-prod-builds"
  source_archive_object = "send-invoice-7.zip"
  timeout               = 90

  environment_variables = {
    MAILER_API_KEY = var.mailer_api_key
    PORT_HINT      = "8080"
  }

  labels = {
    owner = "billing"
  }

  event_trigger {
    event_type = "google.pubsub.topic.publish"
    resource   = "projects/${local.project}/topics/invoices"
  }
}

resource "google_cloudfunctions2_function" "resize_photo" {
  name     = "resize-photo"
  project  = local.project
  location = "us-central1"

  build_config {
    entry_point = "resize"
    runtime     = "python313"

    source {
      storage_source {
        bucket = "lantern-prod-builds"
        object = "resize-photo-3.zip"
      }
    }
  }

  service_config {
    available_memory      = "2Gi"
    max_instance_count    = 12
    service_account_email = "photos@${local.project}.iam.gserviceaccount.com"
    timeout_seconds       = 300

    environment_variables = {
      QUALITY = "85"
    }
  }
}

resource "google_compute_router" "outbound" {
  name    = "outbound"
  project = local.project
  region  = "us-central1"

  network = "projects/${local.project}/global/networks/core"
}

resource "google_compute_firewall" "ssh" {
  name    = "allow-ssh"
  project = local.project

  network       = "projects/${local.project}/global/networks/core"
  source_ranges = var.ssh_ranges

  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}

resource "google_storage_bucket" "photos" {
  name     = "lantern-prod-photos"
  project  = local.project
  location = "US"

  uniform_bucket_level_access = true
}

resource "google_storage_bucket_iam_member" "photo_reader" {
  bucket = google_storage_bucket.photos.name

  role   = "roles/storage.objectViewer"
  member = "serviceAccount:invoices@${local.project}.iam.gserviceaccount.com"
}

resource "google_compute_router_nat" "partners" {
  name    = "partners"
  router  = google_compute_router.outbound.name
  project = local.project
  region  = "us-central1"

  min_ports_per_vm                   = 128
  nat_ip_allocate_option             = "MANUAL_ONLY"
  nat_ips                            = ["projects/${local.project}/regions/us-central1/addresses/partners-a"]
  source_subnetwork_ip_ranges_to_nat = "LIST_OF_SUBNETWORKS"

  subnetwork {
    name                    = "projects/${local.project}/regions/us-central1/subnetworks/nodes"
    source_ip_ranges_to_nat = ["ALL_IP_RANGES"]
  }
}

resource "google_redis_instance" "cache" {
  name           = "cache"
  project        = local.project
  region         = "us-central1"
  memory_size_gb = 1
}
