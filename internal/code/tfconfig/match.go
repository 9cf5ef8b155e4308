package tfconfig

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/state/tfstate"
)

// Code ties states to the configurations that they belong to. Its zero value knows no code.
type Code struct{ byState map[string]*Config }

// Match ties a configuration to the states that its glob names, or else to those in its folder or its
// backend, or else to the one state that it fits. It never guesses between look-alikes, such as dev
// and prod: one's ignore_changes must not hide the other's drift. It returns a warning for each left untied.
func Match(configs []*Config, states []*tfstate.State) (Code, []string) {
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
		return used[config] || config.States != "" || config.IsFound && sources.hasBackendOf(config)
	})

	isTied := func(state *tfstate.State) bool { return code.byState[state.Source] != nil }
	for config, state := range soleFits(untied, slices.DeleteFunc(slices.Clone(states), isTied), len(states) == 1) {
		code.byState[state.Source], used[config] = config, true
	}

	return code, matchWarnings(configs, used)
}

func matchWarnings(configs []*Config, used map[*Config]bool) []string {
	const unused = "--config %s is not used, since it is not plainly the code of one state: " +
		"name its states with --config %[1]s=GLOB"
	var warnings, stateless []string
	for _, config := range configs {
		switch {
		case used[config]:
			warnings = append(warnings, config.Warnings...)
		case config.IsFound:
			stateless = append(stateless, config.Folder)
		default:
			warnings = append(append(warnings, config.Warnings...), fmt.Sprintf(unused, config.Folder))
		}
	}
	const mostListed = 10
	if len(stateless) > mostListed {
		stateless = append(stateless[:mostListed], fmt.Sprintf("%d more", len(stateless)-mostListed))
	}
	if len(stateless) > 0 {
		warnings = append(warnings, "no state was found for the code in "+strings.Join(stateless, ", ")+
			": name a root module's states with --config FOLDER=GLOB")
	}
	return warnings
}

// Of returns the configuration of a state, or nil.
func (c Code) Of(state string) *Config { return c.byState[state] }
