package scan

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"driftscan/internal/base/resource"
	"driftscan/internal/code/stack"
	"driftscan/internal/readers"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

// Estate is the projects to scan, with the states' resources sorted into them.
type Estate struct {
	// Projects are sorted by name.
	Projects []*Project
	// Outside are in no scanned project.
	Outside  []*tfstate.Instance
	Unplaced []Unplaced
	// WithoutReader are of types that only the provider can read. They bring no project into the scan.
	WithoutReader []*tfstate.Instance

	concurrency int
}

// CheckProject refuses what cannot be a project's id or number.
func CheckProject(project string) error {
	if !resource.CanNameProject(project) {
		return fmt.Errorf("%q is not a project's id or number, such as shop-prod", project)
	}
	return nil
}

// sorting chooses the projects, and puts the states' resources into them.
type sorting struct {
	Scope
	*Estate
	states []*tfstate.State
	names  *projectNames
	byName map[string]*Project
	// isNarrow has the projects in which only the states' own resources are to be read.
	isNarrow map[string]bool
	// projectOf has the project of each resource in the states whose name is worldwide, under an id with none.
	projectOf map[catalog.ID]string
	// inAnyProject is for drift.Managed, and readIn has the project through which each of those parents is read.
	inAnyProject map[catalog.ID][]*tfstate.Instance
	readIn       map[*Project][]catalog.ID
}

// NewEstate chooses the projects, and asks the source for the ids of those that are named by number.
func NewEstate(ctx context.Context, scope Scope, stacks stack.Set, source readers.Source) (*Estate, error) {
	s := sorting{
		Scope:        scope,
		Estate:       &Estate{concurrency: scope.Concurrency},
		states:       stacks.States(),
		byName:       map[string]*Project{},
		isNarrow:     map[string]bool{},
		projectOf:    map[catalog.ID]string{},
		inAnyProject: map[catalog.ID][]*tfstate.Instance{},
		readIn:       map[*Project][]catalog.ID{},
	}
	if err := s.chooseContainers(ctx, stacks, source); err != nil {
		return nil, err
	}
	s.placeAll(ctx, stacks)
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		project := s.byName[name]
		project.Managed.InAnyProject = s.inAnyProject
		project.Request = scope.newRequest(project, scope.ManagedOnly || s.isNarrow[name])
		project.Request.ParentsInAnyProject = s.readIn[project]
		s.Estate.Projects = append(s.Estate.Projects, project)
	}
	return s.Estate, nil
}

// chooseContainers chooses the projects, and the folders and organizations above them.
func (s *sorting) chooseContainers(ctx context.Context, stacks stack.Set, source readers.Source) error {
	owned, visited := s.projectsInStates()
	if len(stacks.Others) > 0 { // only the chosen stacks' projects are searched
		s.SourceProjects = nil
	}
	mentioned := slices.Concat(s.Scope.Projects, s.SourceProjects, owned, visited, projectsOf(stacks.Others))
	s.names = lookUpIDs(ctx, source, s.Concurrency, mentioned)
	above := s.containersAbove()
	s.MayBeEmpty = s.MayBeEmpty || len(above) > 0
	s.SourceProjects = slices.DeleteFunc(slices.Clone(s.SourceProjects), resource.IsAboveProjects)
	if err := s.chooseProjects(owned, visited); err != nil {
		return err
	}
	s.names.scanned = slices.Sorted(maps.Keys(s.byName))
	for _, name := range above {
		s.byName[name] = &Project{Name: name}
		// Who names projects has not asked what else is granted above them.
		s.isNarrow[name] = s.ProjectsAreGiven && len(s.Containers) == 0
	}
	return nil
}

var abovePattern = regexp.MustCompile(`^(folders|organizations)/\d+$`)

// containersAbove returns the folders and organizations whose policies are to be read.
func (s *sorting) containersAbove() []string {
	names := slices.Clone(s.Containers)
	if !s.ProjectsAreGiven {
		names = append(names, s.SourceProjects...)
	}
	for _, state := range s.states {
		for _, instance := range state.Instances {
			if instance.ID.Type.HasReader() && instance.ID.Project() == "" {
				names = append(names, instance.ID.Container)
			}
		}
	}
	isUnwanted := func(name string) bool { return !abovePattern.MatchString(name) || !s.ReadsIn(name) }
	return slices.DeleteFunc(distinct(names), isUnwanted)
}

// projectsInStates returns the projects that the states have resources in or grant roles on,
// and those in which they only grant roles on single resources.
func (s *sorting) projectsInStates() (owned, visited []string) {
	for _, state := range s.states {
		for _, instance := range state.Instances {
			id := instance.ID
			if !id.Type.HasReader() {
				continue
			}
			if id.Type.IsGrant() && !id.Type.Parent.HolderOnly {
				visited = append(visited, id.Container)
				continue
			}
			owned = append(owned, id.Container)
			if id.Type.Identity.Worldwide {
				s.projectOf[withoutProject(id)] = id.Container
			}
		}
		for _, claimant := range state.Claimants {
			if claimant.ID.Type.HolderOnly { // the project itself
				owned = append(owned, claimant.ID.Container)
			}
		}
	}
	isInvalid := func(project string) bool { return CheckProject(project) != nil }
	return slices.DeleteFunc(distinct(owned), isInvalid), slices.DeleteFunc(distinct(visited), isInvalid)
}

func projectsOf(stacks []*stack.Stack) []string {
	var projects []string
	for _, s := range stacks {
		for _, instance := range s.State.Instances {
			projects = append(projects, instance.ID.Container)
		}
	}
	return distinct(projects)
}

func withoutProject(id catalog.ID) catalog.ID {
	id.Container = ""
	return id
}

// chooseProjects reads a visited project narrowly: a grant on another team's topic does not make the rest of that
// project this state's business.
func (s *sorting) chooseProjects(owned, visited []string) error {
	var whole []string
	switch {
	case s.ProjectsAreGiven:
		whole, visited = s.Scope.Projects, nil
	case len(s.SourceProjects)+len(owned)+len(visited) > 0:
		whole = slices.Concat(s.SourceProjects, owned)
	case s.DefaultProject != "":
		whole = []string{s.DefaultProject}
	case !s.MayBeEmpty:
		return s.whyNoProject()
	}
	for i, name := range slices.Concat(whole, visited) {
		id := s.names.idOf(name)
		if s.byName[id] == nil && s.picks(id) {
			s.byName[id] = &Project{Name: id, MustExist: s.ProjectsAreGiven}
			s.isNarrow[id] = i >= len(whole)
		}
	}
	if len(s.byName) == 0 && len(whole)+len(visited) > 0 && !s.MayBeEmpty {
		return errors.New("--include-project and --exclude-project leave no project to scan")
	}
	return nil
}

func (s *sorting) whyNoProject() error {
	for _, state := range s.states {
		for _, other := range state.Unsupported {
			if s.Catalog.NeedsAll(other.Type) {
				return errors.New("nothing to scan, since the states have none of the default types: add --all")
			}
		}
	}
	return errors.New("no project to scan, since no state has a supported resource that names one: " +
		"give --project, or set GOOGLE_PROJECT")
}
