package fix

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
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
	for _, stack := range p.stacks {
		path := importsPath(edited, stack)
		if _, isDone := result.files[path]; !isDone && stack.Code != nil {
			result.takeOutApplied(edited, path, p.stacks)
		}
	}
	for _, a := range p.aims {
		goal, isAdoption := a.goal.(*adopting)
		if !isAdoption || a.verdict.Why != "" || goal.IsAdoptedBy(goal.instanceIn(edited)) {
			continue
		}
		stack := p.stacks[goal.stack]
		path, id := importsPath(edited, stack), goal.importID()
		condition, whyNone := onlyHere(edited, goal.stack, path)
		if stack.Inputs.Config.Unit != nil { // the file is in the unit's own folder
			condition, whyNone = "", ""
		}
		if whyNone != "" || !takesImport(stack.State.WrittenBy, condition != "") {
			a.verdict.ImportByHand = id
			continue
		}
		result.add(edited, path, importBlock(a.verdict.Address, id, condition))
	}
	return result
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
	return major > 1 || major == 1 && minor >= least
}

func importBlock(address, id, condition string) []byte {
	text := "import {\n"
	if condition != "" {
		text += "for_each = " + condition + " ? [1] : []\n\n"
	}
	text += "to = " + address + "\nid = " + hclgen.Expression(value.NewString(id), hclgen.OneLine, nil) + "\n}\n"
	return hclwrite.Format([]byte(text))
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

// takeOutApplied removes the blocks whose targets the states have, and the file once it has no other.
func (f *importFiles) takeOutApplied(version *proof.Version, path string, stacks []Stack) {
	text, err := version.Text(path)
	if err != nil {
		return
	}
	isApplied, blocks := map[int]bool{}, map[int]*hclsyntax.Block{}
	for _, stack := range stacks {
		if stack.Code == nil || importsPath(version, stack) != path {
			continue
		}
		for _, block := range stack.Inputs.Config.Root().Declarations().Imports {
			start := block.Range().Start.Byte
			for _, address := range stack.Code.Imported(block) {
				if eval.IsOwnImport(block) {
					isApplied[start] = stack.State.Objects[address] != nil && (blocks[start] == nil || isApplied[start])
					blocks[start] = block
				}
			}
		}
	}
	file := source{path: path, text: string(text)}
	for _, start := range slices.Backward(slices.Sorted(maps.Keys(blocks))) {
		if isApplied[start] {
			cut := file.withComments().cut(spanOf(blocks[start].Range()))[0]
			file.text = file.text[:cut.Start] + file.text[cut.End:]
			f.files[path] = []byte(file.text)
			f.applied++
		}
	}
	if strings.TrimSpace(file.text) == strings.TrimSpace(importsHeading) {
		f.files[path] = nil
	}
}
