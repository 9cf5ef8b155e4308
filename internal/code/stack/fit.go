package stack

import (
	"slices"
	"strings"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/state/tfstate"
)

// How well evaluated code fits a state, which tells whether it has the right variables.

// lackingValues returns the variables that have no value, but for secrets, which no file is expected to hold.
func lackingValues(code *eval.Evaluation) []string {
	return slices.DeleteFunc(slices.Clone(code.Unset), code.IsSensitive)
}

// countMisfits counts the state's resources whose block has no instance with their key, or with their name.
func (s *Stack) countMisfits(code *eval.Evaluation) int {
	state, misfits, isRead := s.State, 0, map[string]bool{}
	for _, instance := range state.Instances {
		written := code.Find(instance.Address)
		if written == nil || instance.Deposed || !instance.ID.Type.HasReader() {
			continue
		}
		isRead[instance.Address] = true
		stored, err := instance.Attributes()
		if err == nil && instance.ID.Type.RenamedBy(stored, written.Arguments) != "" {
			misfits++
		}
	}
	isDropped := s.droppedFrom(code)
	for address, object := range state.Objects {
		written := code.Find(address)
		switch {
		case object.IsData || isDropped[address]:
		case written == nil && code.HasBlockOf(address) && !code.MayHave(address):
			misfits++
		case written != nil && !isRead[address] && hasOtherName(object, written):
			misfits++
		}
	}
	return misfits
}

// droppedFrom returns the addresses that are gone from both the cloud and the code, where their block still has
// another instance. An empty default is more likely a placeholder than all that is left.
func (s *Stack) droppedFrom(code *eval.Evaluation) map[string]bool {
	if len(s.isGone) == 0 {
		return nil
	}
	hasInstance, isDropped := map[string]bool{}, map[string]bool{}
	for _, instance := range code.Instances {
		hasInstance[tfstate.BlockAddress(instance.StoredAs)] = true
	}
	for address := range s.isGone {
		isDropped[address] = code.Find(address) == nil && hasInstance[tfstate.BlockAddress(address)]
	}
	return isDropped
}

// hasOtherName is for a type with no reader, whose state may have a longer form of the name than its code.
func hasOtherName(object *tfstate.Object, written *eval.Instance) bool {
	name, stored := written.Arguments.Get("name").Text(), object.Attributes().Get("name").Text()
	return name != "" && stored != "" && !strings.Contains(strings.ToLower(stored), strings.ToLower(name))
}

// countUnlike counts the plain values of some code that the state has otherwise.
func (s *Stack) countUnlike(code *eval.Evaluation) int {
	count := 0
	for _, instance := range code.Instances {
		if stored := s.State.Objects[instance.StoredAs]; stored != nil {
			count += unlike(instance.Arguments, stored.Attributes())
		}
	}
	return count
}

func unlike(written, stored value.Value) int {
	count := 0
	for _, member := range written.Members() {
		count += unlike(member.Value, stored.Get(member.Name))
	}
	if written.Kind() == value.List && len(written.Items()) != len(stored.Items()) {
		return 1
	}
	for i, item := range written.Items() {
		count += unlike(item, stored.Items()[i])
	}
	if written.IsSet() && written.Text() != stored.Text() {
		count++
	}
	return count
}
