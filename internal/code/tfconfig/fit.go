package tfconfig

import (
	"maps"
	"slices"

	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// soleFits pairs each configuration that fits just one state with it, unless another fits that state too.
// alone says that the scan has only one state.
func soleFits(configs []*Config, states []*tfstate.State, alone bool) map[*Config]*tfstate.State {
	pairs := map[*Config]*tfstate.State{}
	var fitsSeveral []*Config
	var contested []*tfstate.State
	index := newBlockIndex(configs)
	for _, state := range states {
		fitting := index.fitting(state, alone, 2)
		switch {
		case len(fitting) > 1:
			contested = append(contested, state)
		case len(fitting) == 0:
		case pairs[fitting[0]] != nil:
			fitsSeveral = append(fitsSeveral, fitting[0])
		default:
			pairs[fitting[0]] = state
		}
	}
	// The search stopped at two for a contested state, which a paired configuration may fit as well.
	index = newBlockIndex(slices.Collect(maps.Keys(pairs)))
	for _, state := range contested {
		fitsSeveral = append(fitsSeveral, index.fitting(state, alone, len(pairs))...)
	}
	for _, config := range fitsSeveral {
		delete(pairs, config)
	}
	return pairs
}

// blockKey says roughly where a resource block is. Whole addresses can be too many to list.
type blockKey struct {
	// call is the root module's call above the block, or "".
	call, block string
	// name is the block's literal name argument, "" if it has none, or anyName.
	name string
}

const anyName = "*"

// blockIndex has the configurations that may have a block.
type blockIndex map[blockKey][]*Config

func newBlockIndex(configs []*Config) blockIndex {
	index := blockIndex{}
	for _, config := range configs {
		index.addBlocks(config, "", config.root)
		for call, module := range config.root.calls {
			index.addModule(config, call, module, map[*Called]bool{})
		}
	}
	return index
}

func (index blockIndex) addModule(config *Config, call string, module *Called, seen map[*Called]bool) {
	if seen[module] {
		return
	}
	seen[module] = true
	index.addBlocks(config, call, module)
	for _, inner := range module.calls {
		index.addModule(config, call, inner, seen)
	}
}

func (index blockIndex) addBlocks(config *Config, call string, module *Called) {
	for address, blocks := range module.Blocks {
		name := ""
		if len(blocks) == 1 {
			name = literalArgument(blocks[0], "name")
		}
		for _, key := range []blockKey{{call, address, name}, {call, address, anyName}} {
			index[key] = append(index[key], config)
		}
	}
}

// candidates returns lists that hold every configuration with a block for the instance.
func (index blockIndex) candidates(instance *tfstate.Instance) [2][]*Config {
	calls, block := splitAddress(instance.Address)
	call := ""
	if len(calls) > 0 {
		call = calls[0]
	}
	argument, name := namingArgument(instance)
	if argument == "name" {
		return [2][]*Config{index[blockKey{call, block, name}], index[blockKey{call, block, ""}]}
	}
	return [2][]*Config{index[blockKey{call, block, anyName}]}
}

// fitting returns at most limit configurations that fit a state.
func (index blockIndex) fitting(state *tfstate.State, alone bool, limit int) []*Config {
	if len(index) == 0 {
		return nil
	}
	var byInstance [][2][]*Config
	instances := tellingInstances(state)
	for _, instance := range instances {
		byInstance = append(byInstance, index.candidates(instance))
	}
	if !alone { // code with over half of the resources has one of the rarer half
		count := func(lists [2][]*Config) int { return len(lists[0]) + len(lists[1]) }
		slices.SortFunc(byInstance, func(a, b [2][]*Config) int { return count(a) - count(b) })
		byInstance = byInstance[:(len(byInstance)+1)/2]
	}
	var found []*Config
	tried := map[*Config]bool{}
	for _, lists := range byInstance {
		for _, list := range lists {
			for _, config := range list {
				if len(found) == limit {
					return found
				}
				if !tried[config] && config.fits(instances, alone) {
					found = append(found, config)
				}
				tried[config] = true
			}
		}
	}
	return found
}

// tellingInstances returns the resources by which a state's code is known: those that have a reader, or else the
// other Google ones.
func tellingInstances(state *tfstate.State) []*tfstate.Instance {
	lacksReader := func(instance *tfstate.Instance) bool { return !instance.ID.Type.HasReader() }
	telling := slices.DeleteFunc(slices.Clone(state.Instances), lacksReader)
	if len(telling) > 0 {
		return telling
	}
	telling = slices.Clone(state.Instances)
	for _, other := range state.Unsupported {
		if catalog.IsGoogleType(other.Type) {
			id := catalog.ID{Type: catalog.Undefined(other.Type), Name: other.ID}
			telling = append(telling, &tfstate.Instance{ID: id, Address: other.Address})
		}
	}
	return telling
}

// fits reports whether the code has over half of the state's resources, or any if it is the only state.
func (c *Config) fits(instances []*tfstate.Instance, alone bool) bool {
	found := 0
	for _, instance := range instances {
		if c.Find(instance) != nil {
			found++
		}
	}
	if alone {
		return found > 0
	}
	return 2*found > len(instances)
}
