package scan

import (
	"maps"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/stack"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/compare/stray"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
)

// Outcome is all that a scan found.
type Outcome struct {
	Stacks stack.Set
	// Results are sorted by id, and Projects by name.
	Results  []*Result
	Projects []ScannedProject
	// Unapplied has what the code has and its state lacks.
	Unapplied []Unapplied
	Errors    []Error
	// Uncovered words what the source did not look for.
	Uncovered []string
	// Skipped has the optional types that were denied, or that the source lacks.
	Skipped []readers.Skipped
	// Locks are those on the states in which an apply could explain a finding.
	Locks []Lock
	// Opinions has the provider's for each resource that was cross-checked.
	Opinions []Opinion
	// Discovery is there if the inventory was searched. Its findings are among the Results too.
	Discovery *Discovery
	// Strays has the unmanaged objects whose values were kept. It is nil if there is no code, or nothing unmanaged.
	Strays *stray.Index

	scope Scope
	// unclaimed has the live grants and parts that no state has, even those that another result speaks for.
	unclaimed map[typeAndID]bool
	warnings  []string
}

type typeAndID struct{ typeName, id string }

// Result is the verdict on one resource: its state and its code, each against the cloud.
type Result struct {
	*drift.Result
	// Code is there if the resource's code was compared. WhyNoCode is set if it should have been.
	Code      *diverge.Comparison
	WhyNoCode string
	// IsUnexpanded is set if the instances of its block are not known.
	IsUnexpanded bool

	// IsSettled marks an unmanaged resource that the code has adopted, and a missing one that it has dropped.
	IsSettled bool
	// Adopter is the stack that has an unmanaged resource in its code, or would adopt it. If there is code but no such
	// stack, WhyNoAdopter says why.
	Adopter      *stack.Stack
	WhyNoAdopter string
	// Written is the instance that stands for an unmanaged resource, or nil.
	Written *eval.Instance
	// SpokenFor has a result for each of its Parts.
	SpokenFor []*Result
}

// Differs reports whether any value differs from the live one, in the state or in the code.
func (r *Result) Differs() bool {
	codeDiffers := r.Code != nil && len(r.Code.Mismatches) > 0
	return len(r.Changes) > 0 || codeDiffers
}

// Unapplied is an instance that a stack's code has, and its state lacks.
type Unapplied struct {
	*eval.Instance
	// State is the source of that state.
	State string
}

// ScannedProject is a project, a folder or an organization of which anything was read.
type ScannedProject struct {
	Name       string
	IsComplete bool
	// SawAll is set if unmanaged resources were looked for.
	SawAll bool

	request readers.Request
}

// partial is what one project, or the provider, adds to an outcome.
type partial struct {
	results   []*Result
	errors    []Error
	uncovered []string
	skipped   []readers.Skipped
	opinions  []Opinion
	unclaimed []typeAndID
}

func (o *Outcome) add(found partial) {
	o.Results = append(o.Results, found.results...)
	o.Errors = append(o.Errors, found.errors...)
	o.Uncovered = distinct(append(o.Uncovered, found.uncovered...))
	o.Skipped = append(o.Skipped, found.skipped...)
	o.Opinions = append(o.Opinions, found.opinions...)
	for _, name := range found.unclaimed {
		o.unclaimed[name] = true
	}
}

func (o *Outcome) addProject(project *Project, isComplete bool) {
	sawAll := !project.Request.OnlyExpected && len(o.Stacks.Unread) == 0
	o.Projects = append(o.Projects, ScannedProject{project.Name, isComplete, sawAll, project.Request})
}

// addProjectsOf adds the projects in which only the provider has read.
func (o *Outcome) addProjectsOf(results []*Result) {
	for _, result := range results {
		name := result.ID.Project()
		i, isListed := o.findProject(name)
		if !isListed && name != "" && !resource.IsProjectNumber(name) && !result.IsOutOfScope {
			o.Projects = slices.Insert(o.Projects, i, ScannedProject{Name: name, IsComplete: true})
		}
	}
}

func (o *Outcome) findProject(name string) (int, bool) {
	return slices.BinarySearchFunc(o.Projects, name, func(p ScannedProject, name string) int {
		return strings.Compare(p.Name, name)
	})
}

// IsComplete reports whether everything that was asked for could be read.
func (o *Outcome) IsComplete() bool {
	isUnknown := func(r *Result) bool { return r.Status == drift.Unknown }
	return len(o.Errors) == 0 && !slices.ContainsFunc(o.Results, isUnknown)
}

// IsGone takes a resource that the scan has no result for, and reports whether it would have one, were that live.
// place has its type, container and location.
func (o *Outcome) IsGone(place catalog.ID, id string) bool {
	if o.unclaimed[typeAndID{place.Type.Name, id}] {
		return false
	}
	if !place.Type.HasReader() {
		return o.scope.asksFor(place)
	}
	i, isListed := o.findProject(place.Container)
	return isListed && o.Projects[i].SawAll && o.Projects[i].request.Covers(place) && !o.skipped(place)
}

func (o *Outcome) skipped(place catalog.ID) bool {
	return slices.ContainsFunc(o.Skipped, func(s readers.Skipped) bool {
		return s.Type == place.Type.Name && s.Container == place.Container
	})
}

// TypesRead returns the names of the types that were read in any container, sorted.
func (o *Outcome) TypesRead() []string {
	read := map[string]bool{}
	for _, project := range o.Projects {
		for _, t := range project.request.Types {
			if !read[t.Name] && !o.skipped(catalog.ID{Type: t, Container: project.Name}) {
				read[t.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(read))
}

// NeedsAll reports whether a type went unread only because it is not a default one.
func (o *Outcome) NeedsAll(typeName string) bool { return o.scope.Catalog.NeedsAll(typeName) }

// MoreWithAll counts the states' resources that --all would have read too.
func (o *Outcome) MoreWithAll() int {
	if len(o.scope.Named) > 0 { // --type beats --all
		return 0
	}
	count := 0
	for _, state := range o.Stacks.States() {
		for _, other := range state.Unsupported {
			if o.NeedsAll(other.Type) {
				count++
			}
		}
	}
	return count
}

// Schemas returns the schema of each type of the results: the running provider's, where that has read the type.
func (o *Outcome) Schemas() map[string]*schema.Field {
	schemas := map[string]*schema.Field{}
	for _, result := range o.Results {
		name, root := result.ID.Type.Name, result.Schema()
		if schemas[name] == nil || len(root.Fields) > len(schemas[name].Fields) {
			schemas[name] = root
		}
	}
	return schemas
}
