package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/live/snapshot"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/iam"
)

// Unclaimed is a live resource or a grant that no state has.
type Unclaimed struct {
	// Result is unmanaged, or ignored.
	*drift.Result
	// ImportID is "" if the provider cannot import it.
	ImportID string
	// Owner is set if it is ignored only because a controller made it.
	Owner string
	// Whole, if set, is the finding that this is a part of, or a grant on. It is then no finding of its own.
	Whole *Unclaimed
	// HoldsSecret is set if the provider would read it by fetching a secret.
	HoldsSecret bool
	// IsGrant tells a grant from a resource.
	IsGrant bool
}

// Verdict is what the assets show.
type Verdict struct {
	// Unclaimed are sorted by id.
	Unclaimed []*Unclaimed
	// Untied has the types of which the states have resources, but none that an asset could be tied to.
	// Their assets are not judged: the names may be spelled in a way that we do not know.
	Untied []string
	// Counted has the number of assets that can be no finding, by asset type.
	Counted map[string]int
}

type judging struct {
	holdings
	rules    *ignore.Rules
	projects map[string]project
	// isTied has the reported types of which some asset is in a state.
	isTied map[string]bool
	// byName has the unclaimed resources.
	byName map[string]*Unclaimed
	all    []*Unclaimed
	// kinds has the kinds that can manage each type of all.
	kinds map[string][]string
}

// Judge holds the assets against the states, which must have their Objects.
func (all *Assets) Judge(states []*tfstate.State, searched []snapshot.Searched, rules *ignore.Rules) Verdict {
	j := &judging{
		holdings: holdingsOf(states), rules: rules, projects: map[string]project{},
		isTied: map[string]bool{}, byName: map[string]*Unclaimed{}, kinds: map[string][]string{},
	}
	for _, s := range searched {
		j.projects[s.Project] = project{s.Project, s.Number}
	}
	parentsFirst := func(a, b *asset) int { return cmp.Compare(a.name, b.name) }
	for _, a := range slices.SortedFunc(maps.Values(all.byName), parentsFirst) {
		j.judgeGrants(a, j.judgeResource(a))
	}
	verdict := Verdict{Counted: all.counted, Untied: j.untied()}
	verdict.Unclaimed = slices.DeleteFunc(j.all, func(u *Unclaimed) bool {
		return slices.Contains(verdict.Untied, u.ID.Type.Name)
	})
	foldIntoWholes(verdict)
	slices.SortStableFunc(verdict.Unclaimed, func(a, b *Unclaimed) int { return catalog.Compare(a.ID, b.ID) })
	return verdict
}

// judgeResource returns nil for an asset that is in a state, or that can be no finding.
func (j *judging) judgeResource(a *asset) *Unclaimed {
	typeName := a.row.Type()
	if len(j.tiedTo(a, j.projects[a.project], a.row.Types...)) > 0 {
		j.isTied[typeName] = true
		return nil
	}
	if !a.isCandidate {
		return nil
	}
	j.kinds[typeName] = a.row.Types
	u := j.add(a, typeName, a.name)
	u.ImportID, u.MadeByTerraform = a.row.ImportID(a.name), a.labels.Get(catalog.AttributionLabel).Text() == "true"
	u.HoldsSecret = a.holdsSecret
	j.excuse(u, ignore.Subject{Type: typeName, ID: a.name, Labels: a.labels}, a.owner)
	if u.MadeByTerraform && u.Status == drift.Unmanaged {
		u.SuspectAnotherState()
	}
	service, _, _ := strings.Cut(a.row.AssetType, "/")
	j.byName[service+a.name] = u
	if a.row.IsPart() {
		u.Whole = j.byName[service+path.Dir(path.Dir(a.name))]
	}
	return u
}

func (j *judging) judgeGrants(a *asset, holder *Unclaimed) {
	if !a.row.HasGrants {
		return
	}
	typeName := a.row.GrantType()
	var kinds []string
	for _, name := range a.row.Types {
		kinds = append(kinds, name+memberSuffix)
	}
	j.kinds[typeName] = kinds
	claimants := j.tiedTo(a, j.projects[a.project], kinds...)
	j.isTied[typeName] = j.isTied[typeName] || len(claimants) > 0
	for _, grant := range a.grants {
		if !slices.ContainsFunc(claimants, func(m *managed) bool { return grant.IsClaimedBy(m.Type, m.grant) }) {
			j.addGrant(a, grant).Whole = holder
		}
	}
}

func (j *judging) addGrant(a *asset, grant iam.Grant) *Unclaimed {
	u := j.add(a, a.row.GrantType(), a.name+" "+grant.Name)
	u.IsGrant, u.ID.Detail = true, grant.Detail
	u.ImportID = cmp.Or(a.row.ImportID(a.name), a.name) + " " + grant.Name
	if grant.WhyNoEffect != "" {
		u.Status, u.Reason = drift.Ignored, grant.WhyNoEffect
		return u
	}
	j.excuse(u, ignore.Subject{Type: u.ID.Type.Name, ID: u.ID.Name}, grant.Owner)
	if u.Status == drift.Unmanaged {
		u.Risk = grant.Risk
	}
	return u
}

func (j *judging) add(a *asset, typeName, name string) *Unclaimed {
	id := catalog.ID{Type: catalog.Undefined(typeName), Container: a.project, Name: name}
	id.Location = resource.Location(a.name)
	u := &Unclaimed{Result: &drift.Result{Status: drift.Unmanaged, ID: id, ReadBy: drift.ByInventory}}
	j.all = append(j.all, u)
	return u
}

func (j *judging) excuse(u *Unclaimed, subject ignore.Subject, owner string) {
	if rule := j.rules.Match(subject, nil); rule != "" {
		u.Status, u.Reason = drift.Ignored, "ignore rule "+rule
	} else if owner != "" {
		u.Status, u.Reason, u.Owner = drift.Ignored, "owned by "+owner, owner
	}
}

// untied returns the types that have findings, and resources in the searched projects of which none was tied.
func (j *judging) untied() []string {
	isSearched := func(m *managed) bool {
		for _, p := range j.projects {
			if p.mayBe(m.project) {
				return true
			}
		}
		return false
	}
	doubted := map[string]bool{}
	for _, u := range j.all {
		if u.Status == drift.Unmanaged && !j.isTied[u.ID.Type.Name] {
			doubted[u.ID.Type.Name] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(doubted)), func(typeName string) bool {
		return !slices.ContainsFunc(j.kinds[typeName], func(kind string) bool {
			return slices.ContainsFunc(j.byKind[kind], isSearched)
		})
	})
}

// foldIntoWholes notes on each finding what it speaks for. A risky grant is its resource's risk.
func foldIntoWholes(verdict Verdict) {
	type tally struct{ parts, grants int }
	tallies := map[*Unclaimed]tally{}
	for _, u := range verdict.Unclaimed {
		for u.Whole != nil && u.Whole.Whole != nil {
			u.Whole = u.Whole.Whole
		}
		if u.Whole == nil {
			continue
		}
		// People do add to what a controller made.
		isHarmlessGrant := u.IsGrant && u.Risk == ""
		standsAlone := u.Whole.Owner != "" && !isHarmlessGrant
		if standsAlone || slices.Contains(verdict.Untied, u.Whole.ID.Type.Name) {
			u.Whole = nil
		}
		if u.Whole == nil || u.Status != drift.Unmanaged || u.Whole.Status != drift.Unmanaged {
			continue
		}
		t := tallies[u.Whole]
		if u.IsGrant {
			t.grants++
		} else {
			t.parts++
		}
		tallies[u.Whole], u.Whole.Risk = t, cmp.Or(u.Whole.Risk, u.Risk)
	}
	for whole, t := range tallies {
		whole.NoteSpokenFor(t.parts, t.grants)
	}
}
