package proof

import (
	"cmp"
	"slices"
)

// Splice puts text in the place of a range of a file's bytes.
type Splice struct {
	// Path is the file's real path.
	Path       string
	Start, End int
	Text       string
	// Key is that of the entry which it adds, or "". A map takes one entry for each key.
	Key string
	// IsHCL marks a file that `terraform fmt` would align.
	IsHCL bool
	// IsData marks a file that the code reads with a function, so that only evaluating tells who reads it.
	IsData bool
}

// overlaps is false for two insertions at one place, unless they would say the same twice.
func (s Splice) overlaps(other Splice) bool {
	addsSame := s.Key != "" && s.Key == other.Key && s.Start == other.Start
	intersects := s.Start < other.End && other.Start < s.End
	collides := s == other || addsSame || intersects
	return collides && s.Path == other.Path
}

// Edit is the splices that stand or fall together. An empty one is a change that cannot be made.
type Edit []Splice

// Join returns one edit that makes all of the edits, but for those that overlap an earlier one.
func Join(edits ...Edit) Edit {
	var joined Edit
	taken := spliceSet{}
	for _, edit := range edits {
		if taken.add(edit) {
			joined = append(joined, edit...)
		}
	}
	return joined
}

// replacesSame reports whether two edits take out the same text, whatever they put in its place.
func (e Edit) replacesSame(other Edit) bool {
	return slices.EqualFunc(e, other, func(a, b Splice) bool {
		return a.Path == b.Path && a.Start == b.Start && a.End == b.End && a.Start < a.End
	})
}

// spliceSet has splices that do not overlap, by file and in order.
type spliceSet map[string][]Splice

// after returns the position that follows the splices which a new one must not precede.
func (set spliceSet) after(splice Splice) int {
	equalsFirst := func(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End, -1) }
	i, _ := slices.BinarySearchFunc(set[splice.Path], splice, equalsFirst)
	return i
}

// add takes in all of an edit, or nothing if it overlaps.
func (set spliceSet) add(edit Edit) bool {
	if slices.ContainsFunc(edit, set.overlaps) {
		return false
	}
	for _, splice := range edit {
		set[splice.Path] = slices.Insert(set[splice.Path], set.after(splice), splice)
	}
	return true
}

func (set spliceSet) overlaps(splice Splice) bool {
	others, i := set[splice.Path], set.after(splice)
	for j := i - 1; j >= 0 && others[j].End >= splice.Start; j-- {
		if others[j].overlaps(splice) {
			return true
		}
	}
	for j := i; j < len(others) && others[j].Start <= splice.End; j++ {
		if others[j].overlaps(splice) {
			return true
		}
	}
	return false
}

// spliced returns a text with splices made, which are in order. moved has where each starts in the result.
func spliced(text []byte, splices []Splice) (result []byte, moved []int) {
	done := 0
	for _, splice := range splices {
		result = append(result, text[done:splice.Start]...)
		moved = append(moved, len(result))
		result, done = append(result, splice.Text...), splice.End
	}
	return append(result, text[done:]...), moved
}
