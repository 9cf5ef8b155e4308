package tfconfig

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/terraform/tfstate"
)

// Code ties states to the configurations that they belong to. Its zero value knows no code.
type Code struct{ byState map[string]*Config }

// Match ties a configuration to the states that its glob names, or else to those in its folder, or
// else to the one state that it fits. It never guesses between look-alikes, such as dev and prod:
// one's ignore_changes must not hide the other's drift. It returns a warning for each left untied.
func Match(configs []*Config, states []*tfstate.State) (Code, []string) {
	code := Code{byState: map[string]*Config{}}
	var untied []*Config
	// Deeper folders first, so that each state goes to the nearest.
	for _, config := range slices.SortedStableFunc(slices.Values(configs), func(a, b *Config) int { return len(b.Folder) - len(a.Folder) }) {
		if code.tie(config, code.free(states, config.claims)); !code.uses(config) && config.States == "" {
			untied = append(untied, config)
		}
	}
	fitting := map[*Config][]*tfstate.State{}
	for _, config := range untied {
		fitting[config] = code.free(states, func(state *tfstate.State) bool { return config.fits(state, len(states) == 1) })
	}
	for _, config := range untied {
		if own := fitting[config]; len(own) == 1 && !slices.ContainsFunc(untied, func(other *Config) bool { return other != config && slices.Contains(fitting[other], own[0]) }) {
			code.tie(config, own)
		}
	}
	var warnings []string
	for _, config := range configs {
		if warnings = append(warnings, config.Warnings...); !code.uses(config) {
			warnings = append(warnings, fmt.Sprintf("--config %s is not used, since it is not plainly the code of one state: name its states with --config %[1]s=GLOB", config.Folder))
		}
	}
	return code, warnings
}

func (c Code) free(states []*tfstate.State, wanted func(*tfstate.State) bool) []*tfstate.State {
	return slices.DeleteFunc(slices.Clone(states), func(state *tfstate.State) bool { return c.byState[state.Source] != nil || !wanted(state) })
}

func (c Code) tie(config *Config, states []*tfstate.State) {
	for _, state := range states {
		c.byState[state.Source] = config
	}
}

func (c Code) uses(config *Config) bool {
	for _, used := range c.byState {
		if used == config {
			return true
		}
	}
	return false
}

// claims reports whether the glob names the state, or it lies where the local backend would put it.
func (c *Config) claims(state *tfstate.State) bool {
	if c.States != "" {
		return c.States == state.Source || doublestar.MatchUnvalidated(c.States, state.Source)
	}
	below, err := filepath.Rel(c.Folder, filepath.FromSlash(state.Source))
	return err == nil && (below == "terraform.tfstate" || strings.HasPrefix(below, "terraform.tfstate.d"+string(filepath.Separator)))
}

// fits reports whether the code has over half of the state's resources, or any if it is the only state.
func (c *Config) fits(state *tfstate.State, alone bool) bool {
	found := 0
	for _, instance := range state.Instances {
		if c.find(instance) != nil {
			found++
		}
	}
	return 2*found > len(state.Instances) || alone && found > 0
}

// Of returns the configuration of a state, or nil.
func (c Code) Of(state string) *Config { return c.byState[state] }

// Find returns the block of a state's resource, or nil. instance may be nil.
func (c Code) Find(instance *tfstate.Instance) *Resource {
	if instance == nil || c.byState[instance.State.Source] == nil {
		return nil
	}
	return c.byState[instance.State.Source].find(instance)
}
