package pluginscan

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/resource"
)

// ProviderDefaults are the arguments that a resource may leave to its provider block.
var ProviderDefaults = []string{"project", "region", "zone"}

// sharedDefaults returns those on which the code of all the targets agrees, since they share one process.
func sharedDefaults(targets []Target) map[string]string {
	shared := map[string]string{}
	for _, name := range ProviderDefaults {
		differs := func(t Target) bool { return t.Defaults[name] != targets[0].Defaults[name] }
		if len(targets) > 0 && !slices.ContainsFunc(targets, differs) {
			shared[name] = targets[0].Defaults[name]
		}
	}
	return shared
}

// leftToProvider returns the values of the defaults that a stored resource lacks, where the process may have others.
// Its id is believed before its code, which may have changed since.
func (s *Scanner) leftToProvider(target Target, stored cty.Value) map[string]cty.Value {
	link := resource.Relative("/" + textOf(stored, "id"))
	inID := map[string]string{"project": resource.Project(link)}
	location := resource.Location(link)
	if resource.IsRegion(location) {
		inID["region"] = location
	} else if resource.IsRegion(resource.Region(location)) {
		inID["zone"] = location
	}
	isPlaced := cmp.Or(textOf(stored, "location"), textOf(stored, "region"), textOf(stored, "zone")) != ""

	filled := map[string]cty.Value{}
	for _, name := range ProviderDefaults {
		isNeedless := isPlaced && name != "project"
		if isNeedless || !isText(stored, name) || textOf(stored, name) != "" {
			continue
		}
		setting := cmp.Or(inID[name], target.Defaults[name])
		if setting != "" && setting != s.settings[name] {
			filled[name] = cty.StringVal(setting)
		}
	}
	return filled
}

// sharedQuota returns the variables that give a provider the quota settings on which all the targets' code agrees.
func sharedQuota(targets []Target) []string {
	differs := func(t Target) bool { return t.Quota != targets[0].Quota }
	if len(targets) == 0 || slices.ContainsFunc(targets, differs) {
		return nil
	}
	return targets[0].Quota.Environ()
}
