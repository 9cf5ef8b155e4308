package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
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

// Unplaced is a resource that may or may not be in a scanned project.
type Unplaced struct {
	*tfstate.Instance
	Why string
}

func (u Unplaced) Error() string {
	return fmt.Sprintf("%s in %s: %s", u.Address, u.State.Source, u.Why)
}

const (
	unnamedPlace = "the state does not say which project and location it is in: " +
		"give one --project, or refresh the state"
	unknownNumber = "its project and a scanned one are named by number and by id, and could not be looked up: " +
		"grant resourcemanager.projects.get"
)

// CheckProject refuses what cannot be a project's id or number.
func CheckProject(project string) error {
	if !resource.CanNameProject(project) {
		return fmt.Errorf("%q is not a project's id or number, such as shop-prod", project)
	}
	return nil
}

// sorting puts the states' resources into projects.
type sorting struct {
	Scope
	*Estate
	states []*tfstate.State
	names  *projectNames
	byName map[string]*Project
	// projectOf has the project of each resource in the states whose name is worldwide, under an id with none.
	projectOf map[catalog.ID]string
	strays    map[catalog.ID][]*tfstate.Instance
	strayIn   map[*Project][]catalog.ID
}

// NewEstate chooses the projects, and asks the source for the ids of those that are named by number.
func NewEstate(ctx context.Context, scope Scope, stacks stack.Set, source readers.Source) (*Estate, error) {
	states := stacks.States()
	s := sorting{
		Scope:     scope,
		Estate:    &Estate{concurrency: scope.Concurrency},
		states:    states,
		byName:    map[string]*Project{},
		projectOf: map[catalog.ID]string{},
		strays:    map[catalog.ID][]*tfstate.Instance{},
		strayIn:   map[*Project][]catalog.ID{},
	}
	owned, visited := s.projectsInStates()
	if len(stacks.Others) > 0 { // only the chosen stacks' projects are searched
		s.SourceProjects = nil
	}
	mentioned := slices.Concat(scope.Projects, s.SourceProjects, owned, visited, projectsOf(stacks.Others))
	s.names = lookUpIDs(ctx, source, scope.Concurrency, mentioned)
	above := s.containersAbove()
	s.MayBeEmpty = s.MayBeEmpty || len(above) > 0
	s.SourceProjects = slices.DeleteFunc(slices.Clone(s.SourceProjects), resource.IsAboveProjects)
	narrow, err := s.chooseProjects(owned, visited)
	if err != nil {
		return nil, err
	}
	s.names.scanned = slices.Sorted(maps.Keys(s.byName))
	for _, name := range above {
		s.byName[name] = &Project{Name: name}
		// Who names projects has not asked what else is granted above them.
		narrow[name] = s.ProjectsAreGiven && len(s.Containers) == 0
	}
	for _, state := range states {
		home := s.homeProject(state)
		for _, instance := range slices.Concat(state.Instances, state.Claimants) {
			if instance.ID.Type.HasReader() {
				s.place(ctx, *instance, home)
			} else {
				s.placeWithoutReader(*instance, stacks.Of(state.Source).ProviderSetting(instance, "project"))
			}
		}
	}
	for _, other := range stacks.Others {
		s.placeUnchosen(other.State)
	}
	for _, name := range slices.Sorted(maps.Keys(s.byName)) {
		project := s.byName[name]
		project.Managed.Strays = s.strays
		project.Request = scope.newRequest(project, scope.ManagedOnly || narrow[name])
		project.Request.Strays = s.strayIn[project]
		s.Estate.Projects = append(s.Estate.Projects, project)
	}
	return s.Estate, nil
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

// chooseProjects returns those in which only the states' own resources are to be read.
// A grant on another team's topic does not make the rest of that project this state's business.
func (s *sorting) chooseProjects(owned, visited []string) (narrow map[string]bool, err error) {
	whole := s.Scope.Projects
	if s.ProjectsAreGiven {
		visited = nil
	} else {
		whole = slices.Concat(s.SourceProjects, owned)
	}
	if len(whole)+len(visited) == 0 && !s.ProjectsAreGiven && (!s.MayBeEmpty || s.DefaultProject != "") {
		if s.DefaultProject == "" {
			return nil, s.whyNoProject()
		}
		whole = []string{s.DefaultProject}
	}
	narrow = map[string]bool{}
	for i, name := range slices.Concat(whole, visited) {
		id := s.names.idOf(name)
		if s.byName[id] == nil && s.picks(id) {
			s.byName[id] = &Project{Name: id, MustExist: s.ProjectsAreGiven}
			narrow[id] = i >= len(whole)
		}
	}
	if len(s.byName) == 0 && len(whole)+len(visited) > 0 && !s.MayBeEmpty {
		return nil, errors.New("--include-project and --exclude-project leave no project to scan")
	}
	return narrow, nil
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

// homeProject is where a state's resources are that name no project: in the only project given,
// or the only one that the rest of that state names. Another state's says nothing.
func (s *sorting) homeProject(state *tfstate.State) string {
	var named []string
	for _, instance := range state.Instances {
		if instance.ID.Type.HasReader() {
			named = append(named, instance.ID.Project())
		}
	}
	named = distinct(named)
	scanned := s.names.scanned
	switch {
	case len(scanned) == 1 && (len(s.Scope.Projects) > 0 || scanned[0] == s.DefaultProject || len(s.states) == 1):
		return scanned[0]
	case len(named) == 1:
		return named[0]
	default:
		return ""
	}
}

// place takes a copy of the instance, which it gives its project's id.
func (s *sorting) place(ctx context.Context, instance tfstate.Instance, home string) {
	id := &instance.ID
	if instance.Claimant != nil && id.Type.Identity.Worldwide { // it names no project
		anywhere := withoutProject(*id)
		s.strays[anywhere] = append(s.strays[anywhere], &instance)
		return
	}
	isStray := false
	if id.Container == "" && id.Type.Identity.Worldwide && id.Type.Parent != nil {
		id.Container = s.projectOf[id.ParentID()]
		isStray = id.Container == ""
	}
	if isStray && len(s.names.scanned) > 0 { // it can be read from anywhere
		s.strays[id.ParentID()] = append(s.strays[id.ParentID()], &instance)
		if s.byName[s.names.idOf(home)] == nil {
			home = s.names.scanned[0]
		}
	}
	id.Container = s.names.idOf(cmp.Or(id.Container, home))
	project := s.byName[id.Container]
	switch {
	case instance.Claimant != nil && project != nil:
		project.Managed.Claimants = append(project.Managed.Claimants, &instance)
	case instance.Claimant != nil, instance.Deposed && project == nil:
	case project != nil && id.IsPlaced():
		project.Managed.Instances = append(project.Managed.Instances, &instance)
		if isStray {
			s.strayIn[project] = append(s.strayIn[project], id.ParentID())
		}
	case abovePattern.MatchString(id.Container) && project == nil:
		s.Outside = append(s.Outside, &instance)
	case project != nil || CheckProject(id.Container) != nil:
		s.Unplaced = append(s.Unplaced, Unplaced{&instance, unnamedPlace})
	case s.names.mayBeScanned(ctx, id.Container):
		s.Unplaced = append(s.Unplaced, Unplaced{&instance, unknownNumber})
	default:
		s.Outside = append(s.Outside, &instance)
	}
}

// placeWithoutReader takes in what names no project, or only a number, since that may be in a scanned one.
func (s *sorting) placeWithoutReader(instance tfstate.Instance, providersProject string) {
	instance.ID.Container = cmp.Or(instance.ID.Container, providersProject)
	project := instance.ID.Project()
	mayBeScanned := s.byName[project] != nil || slices.ContainsFunc(s.names.scanned, resource.IsProjectNumber)
	isAskedFor := s.picks(project) && (mayBeScanned || !s.ProjectsAreGiven)
	if isAskedFor || project == "" || resource.IsProjectNumber(project) {
		s.WithoutReader = append(s.WithoutReader, &instance)
	} else {
		s.Outside = append(s.Outside, &instance)
	}
}

// placeUnchosen lets a stack that is not compared have its resources in the scanned projects.
func (s *sorting) placeUnchosen(state *tfstate.State) {
	for _, stored := range slices.Concat(state.Instances, state.Claimants) {
		instance, id := *stored, stored.ID
		instance.ID.Container = s.names.idOf(id.Container)
		project := s.byName[instance.ID.Container]
		switch {
		case id.Type.Identity.Worldwide && instance.Claimant != nil:
			s.strays[withoutProject(id)] = append(s.strays[withoutProject(id)], &instance)
		case id.Type.Identity.Worldwide && id.Container == "" && id.Type.Parent != nil:
			s.strays[id.ParentID()] = append(s.strays[id.ParentID()], &instance)
		case project == nil || !id.Type.HasReader():
		case instance.Claimant != nil:
			project.Managed.Claimants = append(project.Managed.Claimants, &instance)
		default:
			project.Managed.Unchosen = append(project.Managed.Unchosen, &instance)
		}
	}
}
