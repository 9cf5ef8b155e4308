package fix

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/edit/proof"
	"driftscan/internal/hclgen"
)

// proposeBlock offers a block of the stray's own in the root module. It ends with a refusal.
func (g *adopting) proposeBlock(p *proposer) {
	edit, why := g.blockEdit(p)
	p.offer(edit)
	p.refuse(cmp.Or(why, "no code was found that gives exactly its live values"))
	g.whyNoBlock = why
}

func (g *adopting) blockEdit(p *proposer) (edit proof.Edit, whyNot string) {
	code := p.version.Stack(g.stack)
	neighbour := g.neighbourIn(code)
	switch {
	case g.isBarred[g.ID.Type.Name+"."+g.name]:
		return nil, g.whyBarred
	case neighbour == nil:
		return nil, "no family can say it, and the stack has no .tf file of its own for a block"
	}
	text, _ := p.open(code.InRoot(neighbour)) // it is the user's own, and has been read
	around := g.surroundings(code, neighbour)
	if around.Count, whyNot = onlyHere(p.version, g.stack, text.path); whyNot != "" {
		return nil, "no family can say it, and " + whyNot
	}
	var block string
	if g.byProvider != nil {
		block, whyNot = g.byProvider.Lone(g.name, around)
	} else {
		block, whyNot = hclgen.Lone(*g.Live, g.name, around)
	}
	if whyNot != "" {
		return nil, whyNot
	}
	return text.addBlockAfter(neighbour, strings.TrimSpace(block)), ""
}

func (g *adopting) surroundings(code *eval.Evaluation, neighbour *hclsyntax.Block) hclgen.Surroundings {
	project, provider := g.ID.Project(), code.DefaultProvider()
	isProvidersProject := project != "" && provider.Get("project").Text() == project
	around := hclgen.Surroundings{
		Provider:      g.providers[g.stack],
		Refer:         referrer{g.ID, code.RootOrigin()}.to,
		Project:       code.Spelling(project, "project", "project_id"),
		HasProject:    isProvidersProject && neighbour.Body.Attributes["project"] == nil,
		DefaultLabels: provider.Get("default_labels"),
	}
	for _, block := range code.Config.Root().Declarations().Resources {
		around.Types = append(around.Types, block.Labels[0])
	}
	return around
}

// onlyHere returns the condition that keeps a file's block to one stack, or "" if no other reads that file.
func onlyHere(version *proof.Version, stack int, path string) (condition, whyNone string) {
	own, others, err := version.Sharing(stack, path)
	isInWorkspace := own != nil && own.Workspace != "" && own.Workspace != tfconfig.DefaultWorkspace
	switch {
	case err != nil:
		return "", "another environment of its folder cannot be read: " + err.Error()
	case len(others) == 0 && !isInWorkspace:
		return "", ""
	}
	if condition = own.Distinction(others); condition == "" {
		return "", "no variable tells its environment from the others that share the folder"
	}
	return condition, ""
}

// neighbourIn returns the last of the root module's own blocks that are most akin to the stray's, or nil.
func (g *adopting) neighbourIn(code *eval.Evaluation) *hclsyntax.Block {
	declared, t := code.Config.Root().Declarations(), g.ID.Type
	parent := ""
	if t.Parent != nil {
		inRoot := referrer{g.ID, code.RootOrigin()}
		parent = inRoot.to(t.Parent.Name+".id", g.ID.ParentID().Path())
	}
	blocks := slices.AppendSeq(slices.Collect(maps.Values(declared.Resources)), maps.Values(declared.Calls))
	blocks = slices.DeleteFunc(blocks, func(block *hclsyntax.Block) bool {
		file := block.DefRange().Filename
		return code.Config.IsInstalled(file) || strings.HasSuffix(file, ".json")
	})
	if len(blocks) == 0 {
		return nil
	}
	return slices.MaxFunc(blocks, func(a, b *hclsyntax.Block) int {
		return cmp.Or(kinship(a, t.Name, parent)-kinship(b, t.Name, parent), tfconfig.InFileOrder(a, b))
	})
}

// kinship is higher, the better a new block of a type would stand after a block. parent refers to its parent.
func kinship(block *hclsyntax.Block, typeName, parent string) int {
	isResource := block.Type == "resource"
	switch {
	case isResource && eval.IsWithin(parent, strings.Join(block.Labels, ".")):
		return 5
	case isResource && block.Labels[0] == typeName:
		return 4
	case isResource && serviceOf(block.Labels[0]) == serviceOf(typeName):
		return 3
	case filepath.Base(block.DefRange().Filename) == "main.tf":
		return 2
	case isResource || block.Type == "module": // and not a data source
		return 1
	default:
		return 0
	}
}

// serviceOf returns "pubsub" for google_pubsub_topic.
func serviceOf(typeName string) string {
	_, rest, _ := strings.Cut(typeName, "_")
	service, _, _ := strings.Cut(rest, "_")
	return service
}

func (s source) addBlockAfter(neighbour *hclsyntax.Block, text string) proof.Edit {
	return s.addLine(neighbour.Range().End.Byte, "", "\n"+text)
}
