package hclgen

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftscan/internal/base/value"
)

// nameProjects gives each project a local value: one that the folder has for it already, or else a new one.
func (g *generator) nameProjects(drafts []*draft) {
	g.projects = map[string]string{}
	for _, d := range drafts {
		if d.ID.Project() != "" {
			g.projects[d.ID.Container] = ""
		}
	}
	for _, project := range slices.Sorted(maps.Keys(g.projects)) {
		g.projects[project] = "local." + g.localFor(project)
	}
}

func (g *generator) localFor(project string) string {
	for _, name := range slices.Sorted(maps.Keys(g.locals)) {
		if strings.Contains(name, "project") && g.locals[name] == project {
			return name
		}
	}
	isTaken := func(name string) bool {
		_, exists := g.locals[name]
		return exists || g.taken["local."+name]
	}
	name := "project"
	if len(g.projects) > 1 || isTaken(name) {
		name = unique(identifier("project", project), "", isTaken)
	}
	g.taken["local."+name] = true
	return name
}

// project returns the local value for a project's id, or nil if the code has nothing in that project.
func (g *generator) project(id string) hclwrite.Tokens {
	if g.projects[id] != "" {
		return hclwrite.TokensForIdentifier(g.projects[id])
	}
	return nil
}

// projectMention finds where Google's names hold a project's id. Each alternative has one group.
var projectMention = regexp.MustCompile(strings.Join([]string{
	`\bprojects/([\w.:-]+)`,
	`@([\w-]+)\.iam\.gserviceaccount\.com`,
	`([\w-]+)@appspot\.gserviceaccount\.com`,
	`([\w-]+)\.svc\.id\.goog`,
	`(?:\.pkg\.dev|\bgcr\.io)/([\w-]+)/`,
	`^project(?:Owner|Editor|Viewer):([\w-]+)$`,
}, "|"))

// addProjectFile declares the new local values, and the provider's project if a resource needs that.
func (g *generator) addProjectFile(drafts []*draft) {
	file := hclwrite.NewEmptyFile()
	locals := file.Body().AppendNewBlock("locals", nil).Body()
	for _, project := range slices.Sorted(maps.Keys(g.projects)) {
		name := strings.TrimPrefix(g.projects[project], "local.")
		if g.taken["local."+name] {
			locals.SetAttributeRaw(name, literal(value.NewString(project)))
		}
	}
	var blocks [][]byte
	if len(locals.Attributes()) > 0 {
		blocks = append(blocks, file.Bytes())
	}
	i := slices.IndexFunc(drafts, (*draft).needsProviderProject)
	if i >= 0 && !g.hasCode {
		blocks = append(blocks, g.providerBlock(drafts[i].ID.Container))
	}
	if len(blocks) > 0 {
		g.add("project", ".tf", blocks...)
	}
}

func (d *draft) needsProviderProject() bool {
	return d.ID.Type.Code.NeedsProviderProject && d.Unplannable == ""
}

// remarkOnProviderProject is for a folder with code of its own, whose resources a new default project could move.
func (g *generator) remarkOnProviderProject(d *draft) {
	if d.needsProviderProject() && g.hasCode && !g.providerHasProject {
		d.Remark("", "The provider reads this only if it has a project of its own. "+
			"Set project in the provider block, or GOOGLE_PROJECT.")
	}
}

func (g *generator) providerBlock(project string) []byte {
	file := hclwrite.NewEmptyFile()
	file.Body().AppendNewBlock("provider", []string{"google"}).Body().SetAttributeRaw("project", g.project(project))
	return file.Bytes()
}
