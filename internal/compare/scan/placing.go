package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"driftscan/internal/base/resource"
	"driftscan/internal/code/stack"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
)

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

// placeAll puts each of the states' resources into a chosen project, or else says why it is in none.
func (s *sorting) placeAll(ctx context.Context, stacks stack.Set) {
	for _, state := range s.states {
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
	isMeantForAll := len(s.Scope.Projects) > 0 || slices.Contains(scanned, s.DefaultProject) || len(s.states) == 1
	switch {
	case len(scanned) == 1 && isMeantForAll:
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
		s.addToAnyProject(withoutProject(*id), &instance)
		return
	}
	mayBeAnywhere := false
	if id.Container == "" && id.Type.Identity.Worldwide && id.Type.Parent != nil {
		id.Container = s.projectOf[id.ParentID()]
		mayBeAnywhere = id.Container == ""
	}
	if mayBeAnywhere && len(s.names.scanned) > 0 { // it can be read from anywhere
		s.addToAnyProject(id.ParentID(), &instance)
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
		if mayBeAnywhere {
			s.readIn[project] = append(s.readIn[project], id.ParentID())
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
	isInScope := mayBeScanned || !s.ProjectsAreGiven
	isAskedFor := isInScope && s.picks(project)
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
			s.addToAnyProject(withoutProject(id), &instance)
		case id.Type.Identity.Worldwide && id.Container == "" && id.Type.Parent != nil:
			s.addToAnyProject(id.ParentID(), &instance)
		case project == nil || !id.Type.HasReader():
		case instance.Claimant != nil:
			project.Managed.Claimants = append(project.Managed.Claimants, &instance)
		default:
			project.Managed.Unchosen = append(project.Managed.Unchosen, &instance)
		}
	}
}

func (s *sorting) addToAnyProject(parent catalog.ID, instance *tfstate.Instance) {
	s.inAnyProject[parent] = append(s.inAnyProject[parent], instance)
}
