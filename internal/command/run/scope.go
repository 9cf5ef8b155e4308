package run

import (
	"slices"

	"driftscan/internal/command/settings"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

// Scope says what to read from the cloud. Every command has one.
type Scope struct {
	Projects []string
	// Parents are folders and organizations, such as "folders/123", whose projects are scanned too.
	Parents []string
	// Picks, if set, chooses among the projects.
	Picks func(project string) bool

	// Types names those to read. Without any, they are all if All is set, and else the default ones.
	Types []string
	All   bool
	// Discover also searches Cloud Asset Inventory for the types that have no reader. It needs All.
	Discover bool
	Regions  []string
	// ProviderPlugin is "auto" or a path, if the provider is to read the types that have no reader.
	ProviderPlugin string

	Concurrency int
	IgnoreRules []ignore.Rule
	// Stacks give single root modules their states and variables.
	Stacks []settings.Stack
}

// Catalog returns the types that the run knows of. The states' other resources are only counted.
func (s Scope) Catalog() *catalog.Catalog {
	types := services.All().Defaults()
	if s.All || slices.ContainsFunc(s.Types, types.NeedsAll) {
		types = services.All()
	}
	if s.ProviderPlugin == "" {
		return types
	}
	return types.WithUndefined(func(name string) bool {
		return !services.FetchesSecret(name) || slices.Contains(s.Types, name)
	})
}

// WantedTypes returns the types to read.
func (s Scope) WantedTypes() []*catalog.Type {
	return slices.DeleteFunc(s.Catalog().Types(), func(t *catalog.Type) bool {
		return len(s.Types) > 0 && !slices.Contains(s.Types, t.Name)
	})
}
