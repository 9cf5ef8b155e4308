# The least that driftscan needs to scan one project from GitHub Actions, with no key.

terraform {
  required_providers {
    google = {
      source  = "hashicorp/google"
      version = ">= 5.0"
    }
  }
}

variable "project" {
  type = string
}

variable "state_bucket" {
  type = string
}

variable "repository" {
  description = "The GitHub repository that runs the scan, as OWNER/NAME"
  type        = string
}

variable "discover" {
  description = "Whether scans use --discover, which includes --all."
  type        = bool
  default     = false
}

variable "all" {
  description = "Whether the scan runs with --all"
  type        = bool
  default     = false
}

variable "organization" {
  description = "The organization's number, if the scan is to read its own and its folders' grants"
  type        = string
  default     = null
}

# What `driftscan permissions` prints.
# generated: permissions
locals {
  permissions = [
    "cloudfunctions.functions.list",
    "compute.backendServices.list",
    "compute.instanceGroupManagers.list",
    "compute.regionBackendServices.list",
    "compute.routers.list",
    "container.clusters.list",
    "gkemulticloud.attachedClusters.list",
    "resourcemanager.projects.get",
  ]

  permissions_for_all = [
    "artifactregistry.locations.list",
    "artifactregistry.repositories.getIamPolicy",
    "artifactregistry.repositories.list",
    "bigquery.datasets.get",
    "cloudfunctions.functions.getIamPolicy",
    "cloudscheduler.jobs.fullView",
    "cloudscheduler.jobs.list",
    "cloudscheduler.locations.list",
    "cloudsql.databases.list",
    "cloudsql.instances.list",
    "cloudsql.users.list",
    "compute.addresses.list",
    "compute.backendBuckets.list",
    "compute.disks.list",
    "compute.firewalls.list",
    "compute.forwardingRules.list",
    "compute.globalAddresses.list",
    "compute.globalForwardingRules.list",
    "compute.healthChecks.list",
    "compute.instances.list",
    "compute.networkEndpointGroups.list",
    "compute.networks.list",
    "compute.regionHealthChecks.list",
    "compute.regionNetworkEndpointGroups.list",
    "compute.securityPolicies.list",
    "compute.sslCertificates.list",
    "compute.subnetworks.list",
    "compute.targetHttpProxies.list",
    "compute.targetHttpsProxies.list",
    "compute.urlMaps.list",
    "dns.managedZones.list",
    "dns.resourceRecordSets.list",
    "iam.roles.list",
    "iam.serviceAccountKeys.list",
    "iam.serviceAccounts.getIamPolicy",
    "iam.serviceAccounts.list",
    "logging.logMetrics.list",
    "logging.sinks.list",
    "monitoring.alertPolicies.list",
    "pubsub.subscriptions.getIamPolicy",
    "pubsub.subscriptions.list",
    "pubsub.topics.getIamPolicy",
    "pubsub.topics.list",
    "resourcemanager.projects.getIamPolicy",
    "run.jobs.getIamPolicy",
    "run.jobs.list",
    "run.locations.list",
    "run.services.getIamPolicy",
    "run.services.list",
    "secretmanager.secrets.getIamPolicy",
    "secretmanager.secrets.list",
    "serviceusage.services.list",
    "storage.buckets.get",
    "storage.buckets.getIamPolicy",
    "storage.buckets.getIpFilter",
    "storage.buckets.list",
  ]

  permissions_above_projects = [
    "resourcemanager.folders.getIamPolicy",
    "resourcemanager.organizations.getIamPolicy",
  ]

  permissions_for_discover = [
    "cloudasset.assets.listIamPolicy",
    "cloudasset.assets.listResource",
  ]

  apis_for_all = [
    "cloudresourcemanager.googleapis.com",
    "iam.googleapis.com",
    "logging.googleapis.com",
    "monitoring.googleapis.com",
    "serviceusage.googleapis.com",
    "storage.googleapis.com",
  ]
}
# end

# Signing in takes the first three. The scan looks the project up with the last.
resource "google_project_service" "required" {
  for_each = toset(concat([
    "iam.googleapis.com",
    "iamcredentials.googleapis.com",
    "sts.googleapis.com",
    "cloudresourcemanager.googleapis.com",
  ], var.all || var.discover ? local.apis_for_all : [], var.discover ? ["cloudasset.googleapis.com"] : []))

  project            = var.project
  service            = each.value
  disable_on_destroy = false
}

resource "google_project_iam_custom_role" "driftscan" {
  project = var.project
  role_id = "driftscan"
  title   = "driftscan"

  permissions = concat(
    local.permissions,
    var.all || var.discover ? local.permissions_for_all : [],
    var.discover ? local.permissions_for_discover : [],
  )

  depends_on = [google_project_service.required]
}

resource "google_service_account" "driftscan" {
  project    = var.project
  account_id = "driftscan"

  depends_on = [google_project_service.required]
}

resource "google_project_iam_member" "driftscan" {
  project = var.project
  role    = google_project_iam_custom_role.driftscan.name
  member  = google_service_account.driftscan.member
}

# A project's role cannot have these. The two lists let --folder and --organization find what is below them.
resource "google_organization_iam_custom_role" "driftscan" {
  count = var.organization == null ? 0 : 1

  org_id  = var.organization
  role_id = "driftscanFolders"
  title   = "driftscan above projects"

  permissions = concat(local.permissions_above_projects, [
    "resourcemanager.folders.list",
    "resourcemanager.projects.list",
  ])
}

resource "google_organization_iam_member" "driftscan" {
  count = var.organization == null ? 0 : 1

  org_id = var.organization
  role   = google_organization_iam_custom_role.driftscan[0].name
  member = google_service_account.driftscan.member
}

resource "google_storage_bucket_iam_member" "states" {
  bucket = var.state_bucket
  role   = "roles/storage.objectViewer"
  member = google_service_account.driftscan.member
}

resource "google_iam_workload_identity_pool" "github" {
  project                   = var.project
  workload_identity_pool_id = "driftscan"

  depends_on = [google_project_service.required]
}

resource "google_iam_workload_identity_pool_provider" "github" {
  project                            = var.project
  workload_identity_pool_id          = google_iam_workload_identity_pool.github.workload_identity_pool_id
  workload_identity_pool_provider_id = "github"
  attribute_condition                = "assertion.repository == '${var.repository}'"

  attribute_mapping = {
    "google.subject"       = "assertion.sub"
    "attribute.repository" = "assertion.repository"
  }

  oidc {
    issuer_uri = "https://token.actions.githubusercontent.com"
  }
}

resource "google_service_account_iam_member" "github" {
  service_account_id = google_service_account.driftscan.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "principalSet://iam.googleapis.com/${google_iam_workload_identity_pool.github.name}/attribute.repository/${var.repository}"
}

output "workload_identity_provider" {
  value = google_iam_workload_identity_pool_provider.github.name
}

output "service_account" {
  value = google_service_account.driftscan.email
}
