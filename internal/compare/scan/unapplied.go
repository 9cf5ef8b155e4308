package scan

import (
	"driftscan/internal/code/eval"
	"driftscan/internal/compare/ignore"
	"driftscan/internal/types/catalog"
)

func (s *Scan) unapplied() []Unapplied {
	var found []Unapplied
	for _, stack := range s.Stacks.Stacks {
		if stack.Code == nil {
			continue
		}
		for _, instance := range stack.Code.Instances {
			if instance.StoredAs == "" && !instance.IsData && !instance.IsImported && s.looksFor(instance, stack.Name) {
				found = append(found, Unapplied{instance, stack.State.Source})
			}
		}
	}
	return found
}

// looksFor reports whether it is a finding that the state lacks an instance. That takes no reader,
// so --all covers every type of Google's.
func (s *Scan) looksFor(instance *eval.Instance, stack string) bool {
	isRead := s.wants(s.Catalog.Find(instance.Type))
	takesAny := s.All && len(s.Named) == 0 && catalog.IsGoogleType(instance.Type)
	subject := ignore.Subject{Type: instance.Type, Address: instance.Address, Stack: stack}
	isInScope := isRead || takesAny
	return isInScope && s.Ignore.Match(subject, nil) == ""
}
