package drift

import (
	"slices"
	"strings"

	"driftscan/internal/normalize"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// A cluster's state copies every pool into node_pool, and the first into node_config. The copies
// lag, and a refresh adds console-made pools to them. So that one change is one finding, a live
// pool belongs to its own resource, else to a trusted entry of node_pool, else to nobody.

const defaultPool = "default-pool"

// trustedPools returns the entries of a cluster's node_pool that stand for a pool.
func (p *Pairing) trustedPools(cluster resource.ID, state value.Value) value.Value {
	if state.Get("remove_default_node_pool").True() || state.Get("enable_autopilot").True() {
		return value.NewList()
	}
	return state.Get("node_pool").Filter(func(entry value.Value) bool {
		id := cluster.Child(resource.NodePool, entry.Get("name").Text())
		live, isLive := p.live[id]
		partOfCluster := live.PartOfCluster() || !isLive && strings.HasPrefix(id.Name, "nap-")
		return len(p.managed[id]) == 0 && !partOfCluster && (!p.hasOwnPools[cluster] || id.Name == defaultPool)
	})
}

func poolNames(pools value.Value) []string {
	return pools.Map(func(pool value.Value) value.Value { return pool.Get("name") }).Texts()
}

// withTrustedPools leaves both sides of a cluster only the pools that are its to compare.
func (p *Pairing) withTrustedPools(cluster resource.ID, values normalize.Pair) normalize.Pair {
	trusted := p.trustedPools(cluster, values.State)
	names := poolNames(trusted)
	live := values.Live.Get("node_pool").Filter(func(pool value.Value) bool { return slices.Contains(names, pool.Get("name").Text()) })

	// Of node_config, only the taints are no copy: the entry does not know which the configuration owns.
	config := normalize.Pair{State: value.NewUnknown("")}
	first := values.State.At("node_pool.name").Text()
	twin := live.Filter(func(pool value.Value) bool { return pool.Get("name").Text() == first })
	if own := values.State.At("node_config.taint"); twin.First().Exists() && !own.IsEmpty() && values.State.At("node_pool.node_config.taint").IsEmpty() {
		config.State = taintsOnly(own, values.State.At("node_config.effective_taints"))
		config.Live = taintsOnly(twin.At("node_config.taint"), value.Value{})
		trusted = value.NewList(slices.Concat([]value.Value{trusted.First().With("node_config.taint", value.NewUnknown(""))}, trusted.Items()[1:])...)
	}
	return normalize.Pair{
		State: values.State.With("node_pool", trusted).With("node_config", config.State),
		Live:  values.Live.With("node_pool", live).With("node_config", config.Live),
	}
}

func taintsOnly(own, effective value.Value) value.Value {
	return value.NewList(value.NewObject().With("taint", own).With("effective_taints", effective))
}
