package fix

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"driftscan/internal/code/eval"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
)

const importsHeading = "# `driftscan fix --adopt` writes these blocks, and removes each once it has been applied.\n"

// importFiles has the text of each folder's eval.ImportsFile, by its real path.
type importFiles struct {
	files map[string][]byte
	// applied counts the blocks that were taken out.
	applied int
}

// imports takes out the import blocks that have done their work, and adds one for each object that was adopted.
// No evaluation but the root module's own list of imports reads them, so they come after the proof.
func (p *planner) imports(edited *proof.Version) importFiles {
	result := importFiles{files: map[string][]byte{}}
	if !p.Adopt && !p.DropMissing {
		return result
	}
	byFile := map[string][]Stack{}
	for i, stack := range p.stacks {
		if stack.Code != nil {
			stack.Code = cmp.Or(edited.Stack(i), stack.Code) // an edit may have moved the blocks in their file
			path := importsPath(edited, stack)
			byFile[path] = append(byFile[path], stack)
		}
	}
	for path, stacks := range byFile {
		result.takeOut(edited, path, appliedImports(stacks))
	}
	for _, a := range p.aims {
		if goal, adopts := a.goal.(*adopting); adopts && a.verdict.Why == "" {
			result.addFor(goal, a.verdict, edited, p.stacks[goal.stack])
		}
	}
	return result
}

// addFor imports an adopted object with a block, or else leaves that to a person.
func (f *importFiles) addFor(goal *adopting, verdict *Verdict, edited *proof.Version, stack Stack) {
	if goal.IsAdoptedBy(goal.instanceIn(edited)) {
		return
	}
	path, id := importsPath(edited, stack), goal.importID()
	var condition, whyNone string
	if stack.Inputs.Config.Unit == nil { // a unit's file is in its own folder, which no other reads
		condition, whyNone = onlyHere(edited, goal.stack, path)
	}
	if whyNone != "" || !takesImport(stack.State.WrittenBy, condition != "") {
		verdict.ImportByHand = id
		return
	}
	f.add(edited, path, hclgen.ImportBlock(verdict.Address, id, condition))
}

func importsPath(version *proof.Version, stack Stack) string {
	return version.RealPath(filepath.Join(stack.Inputs.Config.Folder, eval.ImportsFile))
}

// takesImport reports whether a version of Terraform or OpenTofu has import blocks, with for_each if that is needed.
func takesImport(version string, needsForEach bool) bool {
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil {
		return true
	}
	least := 5
	if needsForEach {
		least = 7
	}
	return slices.Compare([]int{major, minor}, []int{1, least}) >= 0
}

func (f *importFiles) add(version *proof.Version, path string, block []byte) {
	text, isEdited := f.files[path]
	if !isEdited {
		text, _ = version.Text(path) // if it is there and cannot be read, the code could not have been
	}
	if len(text) == 0 {
		text = []byte(importsHeading)
	}
	added := source{text: string(text)}.insert(len(text), "\n"+string(block)) // with the file's line ends
	f.files[path] = slices.Concat(text, []byte(added[0].Text))
}

// appliedImports returns those of our import blocks whose targets are all in their states, in the file's order.
// The stacks share that file.
func appliedImports(stacks []Stack) []span {
	isApplied := map[span]bool{}
	for _, stack := range stacks {
		for _, block := range stack.Code.Config.Root().Declarations().Imports {
			if !eval.IsOwnImport(block) {
				continue
			}
			for _, address := range stack.Code.Imported(block) {
				at := spanOf(block.Range())
				if soFar, isKnown := isApplied[at]; soFar || !isKnown {
					isApplied[at] = stack.State.Objects[address] != nil
				}
			}
		}
	}
	maps.DeleteFunc(isApplied, func(_ span, applied bool) bool { return !applied })
	return slices.SortedFunc(maps.Keys(isApplied), func(a, b span) int { return a.start - b.start })
}

// takeOut removes some of a file's blocks, and the file once it has no other.
func (f *importFiles) takeOut(version *proof.Version, path string, blocks []span) {
	text, err := version.Text(path)
	if err != nil { // there is no such file
		return
	}
	file := source{path: path, text: string(text)}.withComments()
	for _, block := range slices.Backward(blocks) {
		cut := file.cut(block)[0]
		file.text = file.text[:cut.Start] + file.text[cut.End:]
		f.files[path] = []byte(file.text)
		f.applied++
	}
	if strings.TrimSpace(file.text) == strings.TrimSpace(importsHeading) {
		f.files[path] = nil
	}
}
