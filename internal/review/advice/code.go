package advice

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/scan"
	"driftscan/internal/review/findings"
	"driftscan/internal/state/tfstate"
)

// ForDivergences returns the ways out of all of a result's divergences.
func (a Advisor) ForDivergences(r *scan.Result) []findings.Step {
	var places origins
	replaces := false
	for _, mismatch := range r.Code.Divergences() {
		places = append(places, a.originOf(r, mismatch.Difference))
		replaces = replaces || mismatch.ForcesReplacement
	}
	text := "To keep what is live, " + places.edits() + "." + a.sharing(r, places)
	keep := findings.Step{Action: findings.Keep, Text: text}
	undo := a.undo(r, []string{r.Code.Address}, replaces)
	return []findings.Step{keep, a.fix(r), undo}
}

// ForUnapplied returns the ways out for an instance that the code has and a state lacks.
func (a Advisor) ForUnapplied(state string, instance *eval.Instance) []findings.Step {
	remove := fmt.Sprintf("To do without it, take it out of the code at %s.", instance.Position())
	return []findings.Step{
		a.apply(state, "To create it", []string{instance.Address}),
		{Action: findings.Forget, Text: remove + " If it is in the cloud already, give it an import block instead."},
	}
}

// refresh ends the changes that the code keeps.
func (a Advisor) refresh(r *scan.Result) findings.Step {
	const purpose = "The code has the live values. To bring the state up to date"
	return a.updateState(r.StateName(), purpose, r.Code.Address, "-refresh-only")
}

// originOfValue is where the code would have to change for one path.
type originOfValue struct {
	tfconfig.Setting
	place tfconfig.Position
	path  string
	// outside names the flag or the environment variable that gives the value, if one does.
	outside string
}

type origins []originOfValue

func (a Advisor) originOf(r *scan.Result, d drift.Difference) originOfValue {
	place, outside := diverge.OriginAndSource(r.Code.Instance, d)
	shown := findings.Show(r.Result, d).Path.String()
	return originOfValue{a.Stacks.Of(r.StateName()).Config.SettingAt(place), place, shown, outside}
}

// edits names each setting once, with what it is to change for.
func (all origins) edits() string {
	const mostNamed = 8
	var named []string
	seen := map[string]bool{}
	for _, o := range all {
		where := cmp.Or(o.outside, fmt.Sprintf("%s at %s", o.Name, o.place))
		if !seen[where] {
			seen[where] = true
			named = append(named, fmt.Sprintf("%s (for %s)", where, o.path))
		}
	}
	if len(named) > mostNamed {
		named = append(named[:mostNamed], fmt.Sprintf("%d more", len(named)-mostNamed))
	}
	return "change " + strings.Join(named, ", and ")
}

// areIn reports whether all lie in the block of a root module's resource.
func (all origins) areIn(address string) bool {
	block := tfstate.BlockAddress(address)
	return !slices.ContainsFunc(all, func(o originOfValue) bool { return o.Resource != block || o.outside != "" })
}

// sharing warns of an edit to a block that may serve other instances too.
func (a Advisor) sharing(r *scan.Result, places origins) string {
	isInBlock := func(o originOfValue) bool { return o.Resource != "" && o.outside == "" }
	if a.hasBlockToItself(r) || !slices.ContainsFunc(places, isInBlock) {
		return ""
	}
	return " Other instances may share that block, so pass the value in for this one alone."
}

// hasBlockToItself reports whether a resource is the one instance of a block in the root module.
func (a Advisor) hasBlockToItself(r *scan.Result) bool {
	address := r.Address()
	if r.Code != nil {
		address = r.Code.Address
	}
	block := tfstate.BlockAddress(address)
	switch {
	case strings.HasPrefix(address, "module."):
		return false
	case address == block:
		return true
	default:
		return r.Code != nil && address == block+"[0]" && a.Stacks.Of(r.StateName()).Code.At(block+"[1]") == nil
	}
}
