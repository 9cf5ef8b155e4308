package fix

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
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
	at := code.Root(neighbour)
	text, _ := p.open(at)
	around := hclgen.Surroundings{Provider: g.providers[g.stack], Refer: referrer{g.ID, at}.to}
	for _, block := range code.Config.Root().Declarations().Resources {
		around.Types = append(around.Types, block.Labels[0])
	}
	project, provider := g.ID.Project(), code.DefaultProvider()
	around.Project, around.DefaultLabels = code.Spelling(project, "project", "project_id"), provider.Get("default_labels")
	isDefault := project != "" && provider.Get("project").Text() == project
	around.HasProject = isDefault && neighbour.Body.Attributes["project"] == nil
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
		inRoot := referrer{g.ID, code.Root(&hclsyntax.Block{Body: new(hclsyntax.Body)})}
		parent = inRoot.to(t.Parent.Name+".id", g.ID.ParentID().Path())
	}
	kinship := func(block *hclsyntax.Block) int {
		service := func(typeName string) string { return strings.Split(typeName+"__", "_")[1] }
		return countUpToLast(block.Type == "module" || block.Type == "resource",
			filepath.Base(block.DefRange().Filename) == "main.tf",
			block.Type == "resource" && service(block.Labels[0]) == service(t.Name),
			block.Type == "resource" && block.Labels[0] == t.Name,
			block.Type == "resource" && eval.IsWithin(parent, strings.Join(block.Labels, ".")))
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
		return cmp.Or(kinship(a)-kinship(b), tfconfig.InFileOrder(a, b))
	})
}

// countUpToLast returns the position, from 1, of the last condition that holds.
func countUpToLast(conditions ...bool) int {
	for i, holds := range slices.Backward(conditions) {
		if holds {
			return i + 1
		}
	}
	return 0
}

func (s source) addBlockAfter(neighbour *hclsyntax.Block, text string) proof.Edit {
	return s.addLine(neighbour.Range().End.Byte, "", "\n"+text)
}

// addCall writes another call of a module, like the last of those that there are. fallback may name it.
func (s source) addCall(growth eval.Growth, inputs value.Value, fallback string) proof.Edit {
	model := growth.Calls[len(growth.Calls)-1]
	if s.syntax != inHCL {
		return nil
	}
	var order, all []element
	for _, call := range growth.Calls {
		if call.DefRange().Filename == s.name {
			order, all = mergedOrder(order, elementsOf(call.Body)), append(all, elementsOf(call.Body)...)
		}
	}
	name, members := callName(model, inputs, fallback), slices.Clone(inputs.Members())
	for _, shared := range growth.Shared {
		members = append(members, value.Member{Name: shared, Value: asWritten})
	}
	body := ""
	for _, member := range sortedLike(members, order) {
		alike := slices.DeleteFunc(slices.Clone(all), func(e element) bool { return e.name != member.Name })
		if len(alike) > 0 && body != "" && s.hasBlankLineAbove(alike[len(alike)-1].start) {
			body += "\n"
		}
		body += "\n" + member.Name + " = " + s.spellLike(member.Value, alike)
	}
	text := hclwrite.Format([]byte(`module "` + name + `" {` + indented(body, "  ") + "\n}"))
	edit := s.addBlockAfter(model, string(text))
	edit[0].Key = name
	return edit
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// callName follows the model, as from "bucket_logs" with the name "logs" to "bucket_exports".
func callName(model *hclsyntax.Block, inputs value.Value, fallback string) string {
	label, separator := model.Labels[0], "_"
	if strings.Contains(label, "-") {
		separator = "-"
	}
	asName := func(text string) string {
		return strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), separator), separator)
	}
	name := asName(fallback)
	for _, e := range elementsOf(model.Body) {
		old, own := asName(eval.Constant(e.value).Text()), asName(inputs.Get(e.name).Text())
		if old != "" && own != "" && old != own && strings.Contains(label, old) {
			name = strings.Replace(label, old, own, 1)
			break
		}
	}
	if !hclsyntax.ValidIdentifier(name) || name == label {
		return label + separator + name
	}
	return name
}
