package proof

import (
	"maps"
	"path/filepath"
	"slices"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
)

// Version is all the code, with some edits made.
type Version struct {
	users *users
	// edited has whole files by their real paths.
	edited map[string][]byte
	// evaluations has those of the users that have read an edited file. The others' are unedited.
	evaluations map[int]*eval.Evaluation
}

// Unedited returns the code of the stacks that were named, as it is. The proof finds the other users of their files.
func Unedited(stacks []eval.Inputs) *Version {
	return &Version{users: newUsers(stacks), edited: map[string][]byte{}, evaluations: map[int]*eval.Evaluation{}}
}

// Sharing returns the code of a stack, and that of the other users of one of its files, which need not exist yet.
func (v *Version) Sharing(stack int, path string) (own *eval.Evaluation, others []*eval.Evaluation, err error) {
	u, folder := v.users, tfconfig.Resolved(filepath.Dir(path))
	u.complete()
	readers := append([]int{stack}, u.byFile[v.RealPath(path)]...)
	for i, user := range u.all {
		config := user.inputs.Config
		if tfconfig.Resolved(config.Folder) == folder || tfconfig.Resolved(config.Root().Folder) == folder {
			readers = append(readers, i)
		}
	}
	readers = slices.Compact(slices.Sorted(slices.Values(readers)))
	if err := u.evaluate(readers); err != nil {
		return nil, nil, err
	}
	for _, i := range readers {
		if i != stack {
			others = append(others, v.Stack(i))
		}
	}
	return v.Stack(stack), others, nil
}

// Trying returns one stack's code with an edit made, unproved. It is nil if that cannot be read.
func (v *Version) Trying(edit Edit, stack int) *eval.Evaluation {
	splices, texts := spliceSet{}, map[string][]byte{}
	splices.add(edit)
	for path := range splices {
		text, _ := v.Text(path) // the edit was made of it
		texts[path], _ = spliced(text, splices[path])
	}
	next, err := v.with(texts, []int{stack})
	if err != nil {
		return nil
	}
	return next.Stack(stack)
}

// Stack returns the code of one of the stacks that were named.
func (v *Version) Stack(i int) *eval.Evaluation {
	if v.evaluations[i] != nil {
		return v.evaluations[i]
	}
	return v.users.all[i].unedited
}

// Name returns what a colleague would call a stack.
func (v *Version) Name(stack int) string { return v.users.all[stack].name }

// RealPath returns the name by which a splice knows a file.
func (v *Version) RealPath(path string) string { return v.users.files.RealPath(path) }

// Text returns a file's text, given its real path.
func (v *Version) Text(path string) ([]byte, error) {
	if text, isEdited := v.edited[path]; isEdited {
		return text, nil
	}
	return v.users.files.Text(path)
}

// with returns the version in which some files have other text. It evaluates only the users that read those.
func (v *Version) with(texts map[string][]byte, readers []int) (*Version, error) {
	next := &Version{users: v.users, edited: maps.Clone(v.edited), evaluations: maps.Clone(v.evaluations)}
	maps.Copy(next.edited, texts)
	files := v.users.files.With(next.edited)
	evaluations, err := evaluateAll(readers, func(i int) (*eval.Evaluation, error) {
		inputs := v.users.all[i].inputs
		config, err := inputs.Config.From(files)
		if err != nil {
			return nil, err
		}
		inputs.Config, inputs.Unedited = config, v.users.all[i].unedited
		return eval.Evaluate(inputs)
	})
	maps.Copy(next.evaluations, evaluations)
	return next, err
}

// readersOf returns the users that read any of the files that splices are in.
func (v *Version) readersOf(splices spliceSet) ([]int, error) {
	u := v.users
	u.complete()
	var readers []int
	for path, inFile := range splices {
		readers = append(readers, u.byFile[path]...)
		if !inFile[0].IsData {
			continue
		}
		if err := u.evaluate(indexesBelow(len(u.all))); err != nil {
			return nil, err
		}
		for i := range u.all {
			for read := range v.Stack(i).DataFiles {
				if u.files.RealPath(read) == path {
					readers = append(readers, i)
				}
			}
		}
	}
	readers = slices.Compact(slices.Sorted(slices.Values(readers)))
	return readers, u.evaluate(readers)
}

func indexesBelow(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}
