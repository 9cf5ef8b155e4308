package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"driftscan/internal/drift"
	"driftscan/internal/resource"
	"driftscan/internal/terraform/tfstate"
)

// estate is the states' resources, sorted by the project that they are in.
type estate struct {
	projects []string
	managed  map[string]*drift.Managed
	// outside are in no scanned project.
	outside  []*tfstate.Instance
	unplaced []unplaced
}

// unplaced is a resource that may or may not be in a scanned project.
type unplaced struct {
	*tfstate.Instance
	why string
}

func (u unplaced) Error() string {
	return fmt.Sprintf("%s in %s: %s", u.Address, u.State.Source, u.why)
}

const (
	unnamedPlace  = "the state does not say which project and location it is in: give one --project, or refresh the state"
	unknownNumber = "its project and a scanned one are named by number and by id, and could not be looked up: grant resourcemanager.projects.get"
)

var projectPattern = regexp.MustCompile(`^([a-z0-9.-]+:)?[A-Za-z0-9][\w-]*$`)

// CheckProject refuses what cannot be a project's id or number.
func CheckProject(project string) error {
	if !projectPattern.MatchString(project) {
		return fmt.Errorf("%q is not a project's id or number, such as shop-prod", project)
	}
	return nil
}

func (s *Scan) estate(ctx context.Context) (*estate, error) {
	byID := remembered(func(project string) string {
		if resource.IsProjectNumber(project) {
			return s.Source.ProjectID(ctx, project)
		}
		return project
	})
	e, err := s.emptyEstate(byID)
	if err != nil {
		return nil, err
	}
	mayBeScanned := remembered(func(project string) bool { return s.mayBeAmong(ctx, project, e.projects) })
	for _, state := range s.States {
		home := s.homeProject(state, e.projects)
		for _, instance := range slices.Concat(state.Instances, state.NATAddresses) {
			instance.ID.Project = byID(cmp.Or(instance.ID.Project, home))
		}
		for _, instance := range state.Instances {
			switch id, managed := instance.ID, e.managed[instance.ID.Project]; {
			case instance.Deposed && managed == nil:
			case CheckProject(id.Project) != nil, managed != nil && (id.Location == "" || id.Parent == "" && id.Type.Info().Parent != ""):
				e.unplaced = append(e.unplaced, unplaced{instance, unnamedPlace})
			case managed != nil:
				managed.Instances = append(managed.Instances, instance)
			case mayBeScanned(id.Project):
				e.unplaced = append(e.unplaced, unplaced{instance, unknownNumber})
			default:
				e.outside = append(e.outside, instance)
			}
		}
		for _, addresses := range state.NATAddresses {
			if managed := e.managed[addresses.ID.Project]; managed != nil {
				managed.NATAddresses = append(managed.NATAddresses, addresses)
			}
		}
	}
	return e, nil
}

func remembered[T any](of func(string) T) func(string) T {
	known := map[string]T{}
	return func(name string) T {
		if _, ok := known[name]; !ok {
			known[name] = of(name)
		}
		return known[name]
	}
}

func (s *Scan) emptyEstate(byID func(string) string) (*estate, error) {
	projects := s.Projects
	if len(projects) == 0 && len(s.Errors) == 0 {
		if projects = s.impliedProjects(); len(projects) == 0 {
			return nil, errors.New("no project to scan, since no state has a supported resource that names one: give --project, or set GOOGLE_PROJECT")
		}
	}
	e := &estate{managed: map[string]*drift.Managed{}}
	for _, project := range projects {
		if id := byID(project); s.Picks == nil || s.Picks(id) {
			e.managed[id] = new(drift.Managed)
		}
	}
	if e.projects = slices.Sorted(maps.Keys(e.managed)); len(e.projects) == 0 && len(s.Errors) == 0 {
		return nil, errors.New("--include-project and --exclude-project leave no project to scan")
	}
	return e, nil
}

// homeProject is where a state's resources are that name no project: in the only project given,
// or the only one that the rest of that state names. Another state's says nothing.
func (s *Scan) homeProject(state *tfstate.State, scanned []string) string {
	var named []string
	for _, instance := range state.Instances {
		named = append(named, instance.ID.Project)
	}
	switch named = distinct(named); {
	case len(scanned) == 1 && (len(s.Projects) > 0 || scanned[0] == s.DefaultProject || len(s.States) == 1):
		return scanned[0]
	case len(named) == 1:
		return named[0]
	default:
		return ""
	}
}

// mayBeAmong reports whether a project could be one of the scanned ones under its other name.
func (s *Scan) mayBeAmong(ctx context.Context, project string, scanned []string) bool {
	return slices.ContainsFunc(scanned, func(other string) bool {
		id, number := project, other
		if resource.IsProjectNumber(id) {
			id, number = number, id
		}
		if resource.IsProjectNumber(id) || !resource.IsProjectNumber(number) {
			return false
		}
		known, _ := s.Source.ProjectNumber(ctx, id)
		return known == "" || known == number
	})
}

func (s *Scan) impliedProjects() []string {
	found := map[string]bool{}
	for _, project := range s.SourceProjects {
		found[project] = true
	}
	for _, state := range s.States {
		for _, instance := range state.Instances {
			found[instance.ID.Project] = true
		}
	}
	projects := slices.DeleteFunc(slices.Collect(maps.Keys(found)), func(project string) bool { return CheckProject(project) != nil })
	if len(projects) == 0 && s.DefaultProject != "" {
		return []string{s.DefaultProject}
	}
	return projects
}
