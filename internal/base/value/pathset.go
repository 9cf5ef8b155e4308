package value

// PathSet tells whether a path overlaps any of many, without trying each. Its zero value is empty.
type PathSet struct {
	// ends is set where a path of the set has no more steps.
	ends bool
	// next has what follows each step, by its name and then by keyInSet.
	next map[string]map[string]*PathSet
}

// Add puts a path in the set.
func (s *PathSet) Add(path Path) {
	for _, step := range path {
		if s.next == nil {
			s.next = map[string]map[string]*PathSet{}
		}
		if s.next[step.Name] == nil {
			s.next[step.Name] = map[string]*PathSet{}
		}
		byKey, key := s.next[step.Name], step.keyInSet()
		if byKey[key] == nil {
			byKey[key] = new(PathSet)
		}
		s = byKey[key]
	}
	s.ends = true
}

// Overlaps reports whether Path.Overlaps holds for any path of the set.
func (s *PathSet) Overlaps(path Path) bool {
	switch {
	case s == nil:
		return false
	case s.ends:
		return true
	case len(path) == 0:
		return len(s.next) > 0
	}
	step, rest := path[0], path[1:]
	byKey := s.next[step.Name]
	if step.Key.Exists() {
		return byKey[step.keyInSet()].Overlaps(rest) || byKey[""].Overlaps(rest)
	}
	for _, below := range byKey {
		if below.Overlaps(rest) {
			return true
		}
	}
	return false
}

// keyInSet tells no key from an empty one.
func (s Step) keyInSet() string {
	if !s.Key.Exists() {
		return ""
	}
	return "[" + s.Key.Text()
}
