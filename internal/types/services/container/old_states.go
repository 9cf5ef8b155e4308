package container

import (
	"slices"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
)

// What older providers stored of clusters and pools, in the terms of the newest.

func oldCluster(p normalize.Pair) normalize.Pair {
	isProvider2 := hasZoneOrRegion(p.Want)
	p.Want = renamed(p.Want, "additional_zones", "node_locations")
	p.Want = renamed(p.Want, "workload_identity_config.identity_namespace", "workload_identity_config.workload_pool")
	p = oldMaintenance(oldBinaryAuthorization(oldAutoscaling(oldNodeConfig(p))))
	if isProvider2 {
		p.Want = forgetIfEmpty(p.Want, "cluster_autoscaling")
		if p.Want.At("ip_allocation_policy.use_ip_aliases").Text() == "false" {
			p.Want = p.Want.With("ip_allocation_policy", value.NewList())
		}
	}
	pools := p.Want.Get("node_pool")
	if pools.IsSet() {
		upgrade := func(pool value.Value) value.Value { return upgradeNodeConfig(pool, isProvider2) }
		p.Want = p.Want.With("node_pool", pools.Map(upgrade))
	}
	// These were computed, were only sent on creation, or stood for features that GKE has removed.
	p.Want = p.Want.Without(
		"instance_group_urls", "master_auth.username", "master_auth.password", "addons_config.kubernetes_dashboard",
		"ip_allocation_policy.use_ip_aliases", "ip_allocation_policy.create_subnetwork",
		"ip_allocation_policy.subnetwork_name",
	)
	return p
}

func oldNodeConfig(p normalize.Pair) normalize.Pair {
	p.Want = upgradeNodeConfig(p.Want, hasZoneOrRegion(p.Want)).Without("zone", "region")
	return p
}

// hasZoneOrRegion knows provider 2 by the attributes that `location` replaced.
func hasZoneOrRegion(state value.Value) bool {
	return state.Get("zone").Exists() || state.Get("region").Exists() || state.Get("additional_zones").Exists()
}

func upgradeNodeConfig(pool value.Value, isProvider2 bool) value.Value {
	const metadata = "node_config.workload_metadata_config"
	modes := map[string]string{"EXPOSE": "GCE_METADATA", "GKE_METADATA_SERVER": "GKE_METADATA"}
	if mode, ok := modes[pool.At(metadata+".node_metadata").Text()]; ok && pool.At(metadata+".mode").IsEmpty() {
		pool = pool.With(metadata+".mode", value.NewString(mode))
	}
	pool = pool.Without(metadata + ".node_metadata")
	if isProvider2 { // these were beta, and always empty in the general release
		pool = forgetIfEmpty(pool, "node_config.taint", metadata, "node_config.sandbox_config")
	}
	return pool
}

// oldAutoscaling is for providers that read nothing more of cluster_autoscaling while auto-provisioning is off.
func oldAutoscaling(p normalize.Pair) normalize.Pair {
	details := []string{
		poolDefaults, "cluster_autoscaling.resource_limits", "cluster_autoscaling.auto_provisioning_locations",
	}
	hasDetailsWhileOff := !p.Want.At("cluster_autoscaling.enabled").True() &&
		slices.ContainsFunc(details, func(path string) bool { return !p.Want.At(path).IsEmpty() })
	readsWhileOff := p.Want.Get("deletion_policy").Exists() || hasDetailsWhileOff
	if !readsWhileOff && !p.Got.At("cluster_autoscaling.enabled").True() {
		p.Got = p.Got.Without(details...)
	}
	return p
}

// oldBinaryAuthorization is for the flag that provider 4 has beside the block. It reads only the one that is in use.
func oldBinaryAuthorization(p normalize.Pair) normalize.Pair {
	flag := p.Want.Get("enable_binary_authorization")
	hasOnlyFlag := flag.IsSet() && !p.Want.Get("binary_authorization").Exists()
	if flag.True() || hasOnlyFlag {
		p.Want = p.Want.With("binary_authorization", value.Unread())
	} else {
		p.Want = p.Want.Without("enable_binary_authorization")
	}
	return p
}

// oldMaintenance is for providers before 7.40, which read no policy that has only the newer kind of window.
// The nearest thing that tells their states from later ones came with 7.42.
func oldMaintenance(p normalize.Pair) normalize.Pair {
	mayBeOlder := !p.Want.Get("emulated_version").Exists() && p.Want.Get("maintenance_policy").IsEmpty()
	if mayBeOlder && p.Got.At(newerWindow).IsSet() {
		p.Got = p.Got.Without("maintenance_policy")
	}
	return p
}

func renamed(state value.Value, from, to string) value.Value {
	old := state.At(from)
	if old.IsSet() && state.At(to).IsEmpty() {
		state = state.With(to, old)
	}
	return state.Without(from)
}

func forgetIfEmpty(state value.Value, paths ...string) value.Value {
	for _, path := range paths {
		if state.At(path).IsEmpty() {
			state = state.Without(path)
		}
	}
	return state
}
