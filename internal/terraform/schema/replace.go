package schema

import (
	"slices"

	"driftscan/internal/value"
)

// ForcesReplacement reports whether Terraform would replace the resource to bring a field from
// its live value back to the state's. For a block, the values are one item, absent on one side.
func (f *Field) ForcesReplacement(state, live, liveResource value.Value) bool {
	// The provider decides these in code, by the direction of the change.
	switch f.Path {
	case "enable_l4_ilb_subsetting", "enable_fqdn_network_policy":
		return live.True()
	case "enable_k8s_beta_apis.enabled_apis":
		isAdded := func(api string) bool { return !slices.Contains(state.Texts(), api) }
		return slices.ContainsFunc(live.Texts(), isAdded)
	case "dns_config.additive_vpc_scope_dns_domain":
		return liveResource.Get("enable_autopilot").True()
	}
	if f.ForceNew || !f.IsBlock() {
		return f.ForceNew
	}
	return slices.ContainsFunc(f.Fields, func(inner *Field) bool {
		was, now := state.Get(inner.Name), live.Get(inner.Name)
		if value.Equal(was, now) {
			return false
		}
		if inner.IsBlock() && inner.Shape != Object {
			was, now = was.First(), now.First()
		}
		return inner.ForcesReplacement(was, now, liveResource)
	})
}
