package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// search matches log entries, newest first, to one project's findings.
type search struct {
	// byName has the findings that an entry of that name may be about.
	byName map[string][]*drift.Resource
	left   int
	// failed has the long operations whose last entry shows a failure. Their first entry shows none.
	failed map[string]bool
}

func newSearch(findings []*drift.Resource) *search {
	s := &search{byName: map[string][]*drift.Resource{}, left: len(findings), failed: map[string]bool{}}
	for _, finding := range findings {
		ids := []resource.ID{finding.Key}
		if finding.Key.Parent != "" {
			ids = append(ids, finding.Key.ParentID())
		}
		for _, change := range finding.Changes {
			step := change.Path[0]
			if step.Name == "node_pool" {
				ids = append(ids, finding.Key.Child(resource.NodePool, step.Key.Text()))
			}
		}
		for _, id := range ids {
			name := withoutProject(id.String())
			s.byName[name] = append(s.byName[name], finding)
		}
	}
	return s
}

// withoutProject drops what entries spell in more than one way: the project, and whether a location is a zone.
func withoutProject(name string) string {
	parts := strings.SplitN(resource.Relative(name), "/", 4)
	if len(parts) < 4 {
		return ""
	}
	if parts[2] == resource.Global {
		return "/global/" + parts[3]
	}
	return "/" + parts[3]
}

// names returns what to search resource names for. The search is by substring, so a parent stands for its children.
func (s *search) names() []string {
	isChild := func(name, earlier string) bool { return strings.HasPrefix(name, earlier+"/") }
	return slices.CompactFunc(slices.Sorted(maps.Keys(s.byName)), isChild)
}

// logTypes has the values of resource.type that each type's entries are logged under.
// audited_resource is for the services that have none of their own.
var logTypes = map[resource.Type][]string{
	resource.Function:        {"cloud_function", "audited_resource"},
	resource.Function2:       {"cloud_function", "audited_resource"},
	resource.Cluster:         {"gke_cluster", "gke_nodepool"},
	resource.NodePool:        {"gke_cluster", "gke_nodepool"},
	resource.AttachedCluster: {"audited_resource"},
	resource.Router:          {"gce_router"},
	resource.NAT:             {"gce_router"},
	resource.Backend:         {"gce_backend_service"},
	resource.RegionBackend:   {"gce_backend_service", "audited_resource"},
}

// logTypes returns what to limit the search to. It is nil if some finding's is not known.
func (s *search) logTypes() []string {
	var all []string
	for _, findings := range s.byName {
		for _, finding := range findings {
			if logTypes[finding.Type] == nil {
				return nil
			}
			all = append(all, logTypes[finding.Type]...)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (s *search) done() bool { return s.left == 0 }

func (s *search) see(entry value.Value) {
	call, operation := entry.Get("protoPayload"), entry.At("operation.id").Text()
	who := cmp.Or(call.At("authenticationInfo.principalEmail").Text(), call.At("authenticationInfo.principalSubject").Text())
	method := call.Get("methodName").Text()
	if call.At("status.code").Float() != 0 {
		s.failed[operation] = operation != ""
		return
	}
	// An operation's last entry may name no caller; its first then does.
	if s.failed[operation] || who == "" && operation != "" && !entry.At("operation.first").True() ||
		strings.Contains(method, "IamPolicy") || strings.Contains(method, ".Generate") {
		return
	}
	name := withoutProject(call.Get("resourceName").Text())
	pool := poolInRequest(method, call.Get("request"))
	if pool != "" && !strings.Contains(name, "/nodePools/") {
		name += "/nodePools/" + pool
	}
	for _, finding := range s.byName[name] {
		if finding.LatestChange == nil && concerns(finding, name, method) {
			s.left--
			delegation := call.At("authenticationInfo.serviceAccountDelegationInfo")
			finding.LatestChange = &drift.LatestChange{
				Who: cmp.Or(who, "someone unnamed"), When: entry.Get("timestamp").Text(), Method: method,
				ImpersonatedBy: delegation.First().At("firstPartyPrincipal.principalEmail").Text(),
				Through:        tool(call.At("requestMetadata.callerSuppliedUserAgent").Text()),
			}
		}
	}
}

// poolInRequest returns the pool that a call to a cluster is about, or "".
func poolInRequest(method string, request value.Value) string {
	if strings.HasSuffix(method, ".UpdateCluster") { // gcloud upgrades and autoscales a pool this way
		return request.At("update.desiredNodePoolId").Text()
	}
	if !strings.Contains(method, "NodePool") {
		return ""
	}
	_, inName, _ := strings.Cut(request.Get("name").Text(), "/nodePools/")
	return cmp.Or(request.At("nodePool.name").Text(), request.Get("nodePoolId").Text(), inName)
}

// concerns sorts out the entries of a pool's cluster, of which only its making and deleting are
// the pool's. Any edit of a router may be one of its NATs.
func concerns(finding *drift.Resource, name, method string) bool {
	return finding.Type != resource.NodePool || strings.Contains(name, "/nodePools/") ||
		strings.HasSuffix(method, ".CreateCluster") || strings.HasSuffix(method, ".DeleteCluster")
}

// tool names what a user agent claims to be. Several build on Terraform's provider, so they come before it.
func tool(agent string) string {
	for _, known := range [][2]string{
		{"kcc/", "Config Connector"}, {"pulumi", "Pulumi"}, {"crossplane", "Crossplane"}, {"terraform", "Terraform"},
		{"gcloud", "gcloud"}, {"firebasecli", "the Firebase CLI"}, {"mozilla/", "the console"},
	} {
		if strings.Contains(strings.ToLower(agent), known[0]) {
			return known[1]
		}
	}
	product, _, _ := strings.Cut(strings.ReplaceAll(agent, ",", " "), " ")
	return product
}
