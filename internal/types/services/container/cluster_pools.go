package container

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
)

// A cluster's state copies every pool into node_pool, and the first into node_config. The copies lag, and a
// refresh adds console-made pools to them. So that one change is one finding, a live pool belongs to its own
// resource, else to a trusted entry of node_pool, else to nobody.

const defaultPool = "default-pool"

func poolID(cluster catalog.ID, entry value.Value) catalog.ID {
	return cluster.Child(cluster.Type.Inline("node_pool"), entry.Get("name").Text())
}

// listedPools returns a cluster's node_pool. Where the provider is told to leave that empty, the cluster's own
// node_config still stands for the default pool.
func listedPools(cluster catalog.ManagedResource) value.Value {
	if !cluster.State.Get(skipsPools).True() {
		return cluster.State.Get("node_pool")
	}
	entry := value.NewObject()
	for _, field := range cluster.ID.Type.Schema().Find("node_pool").Fields {
		entry = entry.With(field.Name, value.Unread())
	}
	entry = entry.With("name", value.NewString(defaultPool))
	if _, isLive := cluster.Live(poolID(cluster.ID, entry)); !isLive {
		return value.NewList()
	}
	config := cluster.State.Get("node_config")
	if !config.IsEmpty() {
		entry = entry.With("node_config", config)
	}
	return value.NewList(entry)
}

// trustedPools returns the entries of a cluster's node_pool that stand for a pool.
func trustedPools(cluster catalog.ManagedResource) value.Value {
	if cluster.State.Get("remove_default_node_pool").True() || cluster.State.Get("enable_autopilot").True() {
		return value.NewList()
	}
	return listedPools(cluster).Filter(func(entry value.Value) bool {
		id := poolID(cluster.ID, entry)
		madeByGKE := strings.HasPrefix(id.Name, "nap-")
		if live, isLive := cluster.Live(id); isLive {
			madeByGKE = live.IsImplicit()
		}
		onlyACopy := cluster.ManagesChild(cluster.ID, id.Type) && id.Name != defaultPool
		return !cluster.Manages(id) && !madeByGKE && !onlyACopy
	})
}

func claimPools(cluster catalog.ManagedResource) []catalog.Claim {
	var claims []catalog.Claim
	for _, entry := range trustedPools(cluster).Items() {
		claims = append(claims, catalog.Claim{Object: poolID(cluster.ID, entry)})
	}
	return claims
}

func named(pools value.Value, names ...string) value.Value {
	return pools.Filter(func(pool value.Value) bool { return slices.Contains(names, pool.Get("name").Text()) })
}

// withTrustedPools leaves both sides of a cluster only the pools that are its to compare.
func withTrustedPools(cluster catalog.ManagedResource, values normalize.Pair) normalize.Pair {
	trusted := trustedPools(cluster)
	names := trusted.Map(func(pool value.Value) value.Value { return pool.Get("name") }).Texts()
	live := named(values.Got.Get("node_pool"), names...)

	// Of node_config, only the taints are no copy: the entry does not know which the configuration owns.
	config := normalize.Pair{Want: value.Unread()}
	firstLive := named(live, values.Want.At("node_pool.name").Text()).First()
	ownTaints := values.Want.At("node_config.taint")
	if firstLive.Exists() && !ownTaints.IsEmpty() && values.Want.At("node_pool.node_config.taint").IsEmpty() {
		config.Want = taintsOnly(ownTaints, values.Want.At("node_config.effective_taints"))
		config.Got = taintsOnly(firstLive.At("node_config.taint"), value.Value{})
		entries := slices.Clone(trusted.Items())
		entries[0] = entries[0].With("node_config.taint", value.Unread())
		trusted = value.NewList(entries...)
	}
	return normalize.Pair{
		Want: values.Want.With("node_pool", trusted).With("node_config", config.Want),
		Got:  values.Got.With("node_pool", live).With("node_config", config.Got),
	}
}

func taintsOnly(own, effective value.Value) value.Value {
	return value.NewList(value.NewObject().With("taint", own).With("effective_taints", effective))
}

// defaultPoolShorthand returns the path in a cluster's own node_config, which is how code without node_pool
// blocks sets up the default pool.
func defaultPoolShorthand(path value.Path) (value.Path, bool) {
	inDefaultPool := len(path) > 1 && path[0].Name == "node_pool" && path[0].Key.Text() == defaultPool
	if inDefaultPool && path[1].Name == "node_config" {
		return path[1:], true
	}
	return nil, false
}

// withPoolSizes joins in the size of each pool. Autopilot's are nobody's to compare.
func withPoolSizes(cluster value.Value, find func(link string) value.Value) (value.Value, bool) {
	pools := cluster.Get("nodePools")
	if cluster.At("autopilot.enabled").True() || pools.Kind() != value.List {
		return cluster, false
	}
	anyIncomplete := false
	pools = pools.Map(func(pool value.Value) value.Value {
		sized, incomplete := withSize(pool, find)
		anyIncomplete = anyIncomplete || incomplete
		return sized
	})
	return cluster.With("nodePools", pools), anyIncomplete
}
