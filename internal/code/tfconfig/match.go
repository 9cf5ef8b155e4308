package tfconfig

import (
	"slices"

	"driftscan/internal/state/tfstate"
)

// Code ties states to the configurations that they belong to. Its zero value knows no code.
type Code struct{ byState map[string]*Config }

// Match ties a configuration to the states that its glob names, or else to those in its folder or its
// backend, or else to the one state that it fits. It never guesses between look-alikes, such as dev
// and prod: one's ignore_changes must not hide the other's drift.
func Match(configs []*Config, states []*tfstate.State) Code {
	code := Code{byState: map[string]*Config{}}
	used := map[*Config]bool{}
	sources := newSourceIndex(states)
	deeperFirst := func(a, b *Config) int { return len(b.Folder) - len(a.Folder) } // a state goes to the nearest
	for _, config := range slices.SortedStableFunc(slices.Values(configs), deeperFirst) {
		for _, source := range sources.claimedBy(config) {
			if code.byState[source] == nil {
				code.byState[source], used[config] = config, true
			}
		}
	}
	for source, holders := range sources.byBackend(configs) {
		if len(holders) == 1 && code.byState[source] == nil {
			code.byState[source], used[holders[0]] = holders[0], true
		}
	}
	untied := slices.DeleteFunc(slices.Clone(configs), func(config *Config) bool {
		isElsewhere := config.IsFound && sources.hasBackendOf(config) // its backend would have shown its state
		return used[config] || config.States != "" || isElsewhere
	})

	isTied := func(state *tfstate.State) bool { return code.byState[state.Source] != nil }
	for config, state := range soleFits(untied, slices.DeleteFunc(slices.Clone(states), isTied), len(states) == 1) {
		code.byState[state.Source] = config
	}
	return code
}

// Of returns the configuration of a state, or nil.
func (c Code) Of(state string) *Config { return c.byState[state] }
