// Package services lists the definitions of all resource types. Only it, and the packages below it, name a type.
package services

import (
	"sync"

	"driftscan/internal/types/catalog"
	"driftscan/internal/types/iam"
	"driftscan/internal/types/services/artifactregistry"
	"driftscan/internal/types/services/bigquery"
	"driftscan/internal/types/services/cloudfunctions"
	"driftscan/internal/types/services/cloudrun"
	"driftscan/internal/types/services/cloudscheduler"
	"driftscan/internal/types/services/compute"
	"driftscan/internal/types/services/container"
	"driftscan/internal/types/services/dns"
	"driftscan/internal/types/services/gkemulticloud"
	"driftscan/internal/types/services/iamadmin"
	"driftscan/internal/types/services/logging"
	"driftscan/internal/types/services/monitoring"
	"driftscan/internal/types/services/pubsub"
	"driftscan/internal/types/services/resourcemanager"
	"driftscan/internal/types/services/secretmanager"
	"driftscan/internal/types/services/serviceusage"
	"driftscan/internal/types/services/sqladmin"
	"driftscan/internal/types/services/storage"
)

// definitions is the list of types, in the order of reports. A parent comes before its children.
var definitions = []catalog.Definition{
	cloudfunctions.Function,
	cloudfunctions.Function2,
	container.Cluster,
	container.NodePool,
	gkemulticloud.AttachedCluster,
	compute.Router,
	compute.RouterNAT,
	compute.BackendService,
	compute.RegionBackendService,

	compute.Network,
	compute.Subnetwork,
	compute.Firewall,
	compute.Address,
	compute.GlobalAddress,
	compute.Instance,
	dns.ManagedZone,
	dns.RecordSet,

	compute.HealthCheck,
	compute.RegionHealthCheck,
	compute.URLMap,
	compute.TargetHTTPProxy,
	compute.TargetHTTPSProxy,
	compute.GlobalForwardingRule,
	compute.ForwardingRule,
	compute.BackendBucket,
	compute.RegionEndpointGroup,
	compute.ManagedCertificate,
	compute.SecurityPolicy,

	cloudrun.Service,
	cloudrun.Job,
	cloudscheduler.Job,
	pubsub.Topic,
	pubsub.Subscription,

	storage.Bucket,
	secretmanager.Secret,
	artifactregistry.Repository,
	bigquery.Dataset,
	sqladmin.Instance,
	sqladmin.Database,
	sqladmin.User,

	resourcemanager.Organization,
	resourcemanager.Folder,
	resourcemanager.Project,
	iamadmin.ServiceAccount,
	iamadmin.Key,
	iamadmin.CustomRole,
	serviceusage.Service,
	monitoring.AlertPolicy,
	logging.Metric,
	logging.Sink,
}

// All returns the catalog of every type, with those that their policies give.
var All = sync.OnceValue(func() *catalog.Catalog { return catalog.New(iam.WithTypes(definitions)) })
