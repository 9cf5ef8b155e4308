package scan

import (
	"regexp"
	"slices"
)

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
