package assettypes

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

const (
	gke        = "GKE"
	dataproc   = "Dataproc"
	dataflow   = "Dataflow"
	withParent = "Google, which made it with its parent"
)

// mark is a sign by which an owner's assets are known.
type mark struct {
	// kinds matches the end of the asset type, with the service's first word: "compute/Route".
	kinds, owner string
	// field is a dotted path in the API object, or "" for the last part of the name.
	field, pattern string
}

const (
	machinery = `compute/(Region)?(Disk|InstanceGroup|InstanceGroupManager|InstanceTemplate|Autoscaler)`
	balancing = `compute/(TargetPool|HttpHealthCheck|NetworkEndpointGroup|InstanceGroup|SslCertificate|UrlMap|` +
		`TargetHttps?Proxy|ServiceAttachment)`
)

// marks are tried in order. A pattern must match the whole text.
var marks = []mark{
	{"compute/Route", "Google, which made it with the network", "", `default-route-(r-)?[0-9a-f]{16}`},
	{"compute/Route", "Google, which made it with the network", "nextHopNetwork", `.+`},
	{"compute/Route", "a network peering", "nextHopPeering", `.+`},
	{"compute/Route", "a network peering", "", `peering-route-[0-9a-f]{16}`},
	{"compute/Route", "Network Connectivity Center", "nextHopHub", `.+`},
	{"compute/Route", gke, "description", `k8s-node-route`},

	{"compute/InstanceGroup", "its group manager", "description", `This instance group is controlled by .*`},
	{machinery, gke, "", `gk[e3]-.+-(grp|[0-9a-f]{8}(-[a-z0-9]{4})?)`},
	{machinery, gke, "", `(gke-.+-)?pvc-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`},
	{machinery, gke, "description", `.*"kubernetes\.io/created-for/.*`},
	{machinery, dataproc, "", `dataproc-goog-reserved-.+`},
	{machinery, dataflow, "", `dataflow-.+-harness(-.+)?`},
	{machinery, "App Engine", "", `aef-.+-\d{8}t\d{6}.*`},
	{balancing, gke, "", `k8s(\d|-(ig|um|rm|tp|tps|ssl))-.+|k8s-[0-9a-f]{16}-node|gkegw\d-.+|gk3-mt\d-.+`},
	{balancing, gke, "", `mcrt-[0-9a-f-]{36}|mci-[a-z0-9]{6}-.+`},
	{balancing, gke, "description", `\{.*"((networking\.gke|kubernetes)\.io/[\w-]+|cluster-uid)" ?:.*`},
	{balancing, gke, "description", `\{.*"(k8sResource|backend-ref)" ?:.*`},
	{"compute/Snapshot", "a snapshot schedule", "autoCreated", `true`},
	{"compute/Snapshot", "a snapshot schedule", "sourceSnapshotSchedulePolicy", `.+`},
	{"compute/Snapshot", gke, "description", `.*"storage\.gke\.io/created-.*`},
	{"compute/ResourcePolicy", "Google, as the default snapshot schedule", "", `default-schedule-\d+`},
	{"compute/NetworkAttachment", gke, "", `gke-[0-9a-f]{20}-.+`},

	{"osconfig/OSPolicyAssignment", "the console, which installs the Ops Agent with it", "", `goog-ops-agent-v\d-.+`},
	{"logging/LogBucket", catalog.Google, "", `_Default|_Required`},
	{"logging/LogView", withParent, "", `_AllLogs|_Default`},
	{"bigtableadmin/AppProfile", withParent, "", `default`},
	{"spanner/InstanceConfig", "Google", "configType", `GOOGLE_MANAGED`},
	{"spanner/InstancePartition", withParent, "", `default`},
	{"aiplatform/NotebookRuntimeTemplate", "Colab Enterprise", "isDefault", `true`},
	{"gkehub/Membership", gke, "endpoint.googleManaged", `true`},
	{"iam/WorkloadIdentityPool", gke, "", `.+\.(svc|hub)\.id\.goog`},
	{"apikeys/Key", "Firebase", "displayName", `.*\(auto created by (Firebase|Google Service)\)`},
	{"servicedirectory/Namespace", "Private Service Connect", "", `goog-psc-default`},
	{"servicedirectory/Service", "Private Service Connect", "name", `.+/namespaces/goog-psc-default/.+`},
	{"cloudkms/KeyRing", "Cloud KMS Autokey", "", `autokey`},
	{"cloudkms/CryptoKey", "Cloud KMS Autokey", "name", `.+/keyRings/autokey/.+`},
	{"dns/ResponsePolicy", gke, "", `gke-.+-[0-9a-f]{8}-rp`},
	{"dataform/Repository", "BigQuery Studio", "labels.single-file-asset-type", `.+`},
	{"networkconnectivity/InternalRange", gke, "", `gke-.+-(pods|services)-[0-9a-f]{8}`},
}

type compiledMark struct {
	mark
	text *regexp.Regexp
}

// marksOf has the marks for each asset type.
var marksOf = sync.OnceValue(func() map[string][]compiledMark {
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?s)^(?:` + pattern + `)$`) }
	index := map[string][]compiledMark{}
	for _, m := range marks {
		kinds, compiled := whole(m.kinds), compiledMark{m, whole(m.pattern)}
		for key := range rowsUnder() {
			if kinds.MatchString(strings.Replace(key, ".googleapis.com", "", 1)) {
				index[key] = append(index[key], compiled)
			}
		}
	}
	return index
})

// Owner names who made an asset and will keep changing it, or returns "".
func (r *Row) Owner(name string, data value.Value) string {
	labels := Labels(data)
	if strings.HasPrefix(r.AssetType, "compute.") {
		if owner := owners.OfMachine(labels, data.At("properties.labels")); owner != "" {
			return owner
		}
	}
	for _, m := range marksOf()[r.AssetType] {
		text := resource.LastSegment(name)
		if m.field != "" {
			text = data.At(m.field).Text()
		}
		if m.text.MatchString(text) {
			return m.owner
		}
	}
	return owners.OfLabels(labels)
}

// Labels returns an API object's labels, wherever its API keeps them.
func Labels(data value.Value) value.Value {
	for _, path := range []string{"userLabels", "metadata.labels", "labels"} {
		if labels := data.At(path); labels.Kind() == value.Object {
			return labels
		}
	}
	return value.Value{}
}

// IsAttached reports whether an asset is a disk that belongs to a machine, and so to that machine's finding.
func (r *Row) IsAttached(data value.Value) bool {
	return strings.HasSuffix(r.Form, "/disks/*") && len(data.Get("users").Items()) > 0
}

// IsDeleted reports whether an asset is one that its service keeps for a while after it was deleted.
func IsDeleted(data value.Value) bool {
	state := cmp.Or(data.Get("lifecycleState").Text(), data.Get("state").Text())
	return state == "DELETED" || state == "DELETE_REQUESTED" || data.Get("deleteTime").Text() != ""
}
