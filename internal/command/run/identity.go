package run

import (
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/code/stack"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// identityWarnings names the settings of the code's provider blocks that say who calls, or where to. A pull request
// can change those, so they are never used. There is no warning where the environment says the same.
func identityWarnings(stacks stack.Set, env gcp.Env) []string {
	setBy := map[unusedSetting][]string{}
	for _, s := range stacks.Stacks {
		if s.Code == nil {
			continue
		}
		for _, instance := range s.Code.Instances {
			if !catalog.IsGoogleType(instance.Type) {
				continue
			}
			for _, argument := range instance.Provider().Members() {
				setting, isUnused := unused(argument, env)
				if isUnused && !slices.Contains(setBy[setting], s.Name) {
					setBy[setting] = append(setBy[setting], s.Name)
				}
			}
		}
	}
	var warnings []string
	for setting, names := range setBy {
		const warning = "the provider block of %s sets %s, " +
			"which is not taken from code that a pull request can change: to read as Terraform does, set %s"
		warnings = append(warnings, fmt.Sprintf(warning, terminal.SomeOf(names), setting.name, setting.variable))
	}
	slices.Sort(warnings)
	return warnings
}

// unusedSetting is an argument of a provider block, with the variable that would do the same.
type unusedSetting struct{ name, variable string }

func unused(argument value.Member, env gcp.Env) (unusedSetting, bool) {
	name, text := argument.Name, argument.Value.Text()
	variable := "GOOGLE_" + strings.ToUpper(name)
	ownIdentity, _ := env.First(gcp.IdentityVariables...)
	switch {
	case argument.Value.Kind() != value.Unknown && text == "":
		return unusedSetting{}, false
	case name == "impersonate_service_account" && gcp.IsServiceAccount(text):
		return unusedSetting{name, variable + "=" + text}, env(variable) != text
	case name == "impersonate_service_account", strings.HasSuffix(name, "_custom_endpoint"):
		return unusedSetting{name, variable}, env(variable) == ""
	case name == "credentials":
		return unusedSetting{name, variable}, ownIdentity == ""
	case name == "access_token":
		return unusedSetting{name, "GOOGLE_OAUTH_ACCESS_TOKEN"}, ownIdentity == ""
	default:
		return unusedSetting{}, false
	}
}
