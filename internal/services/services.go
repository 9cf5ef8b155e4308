// Package services lists the definitions of all resource types. Only it, and the packages below it, name a type.
package services

import (
	"sync"

	"driftscan/internal/catalog"
	"driftscan/internal/iam"
	"driftscan/internal/services/artifactregistry"
	"driftscan/internal/services/bigquery"
	"driftscan/internal/services/cloudfunctions"
	"driftscan/internal/services/cloudrun"
	"driftscan/internal/services/cloudscheduler"
	"driftscan/internal/services/compute"
	"driftscan/internal/services/container"
	"driftscan/internal/services/dns"
	"driftscan/internal/services/gkemulticloud"
	"driftscan/internal/services/iamadmin"
	"driftscan/internal/services/logging"
	"driftscan/internal/services/monitoring"
	"driftscan/internal/services/pubsub"
	"driftscan/internal/services/resourcemanager"
	"driftscan/internal/services/secretmanager"
	"driftscan/internal/services/serviceusage"
	"driftscan/internal/services/sqladmin"
	"driftscan/internal/services/storage"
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

	resourcemanager.Project,
	iamadmin.ServiceAccount,
	iamadmin.CustomRole,
	serviceusage.Service,
	monitoring.AlertPolicy,
	logging.Metric,
}

// All returns the catalog of every type, with those that their policies give.
var All = sync.OnceValue(func() *catalog.Catalog { return catalog.New(iam.WithTypes(definitions)) })
