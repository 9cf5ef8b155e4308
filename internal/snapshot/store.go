package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// Store holds assets by project, as compact JSON until a project is read. It is a readers.Source.
type Store struct {
	// Taken is when a snapshot of ours was taken.
	Taken string
	// Complete has the types that an export covers even if it holds none.
	Complete []resource.Type

	wanted   []string
	projects map[string]*project // by id, or by number where an asset's name has that
	numbers  map[string]string   // id -> number
	seen     map[string]bool     // the asset types that it holds
	// stray are the malformed assets that no project can be told for.
	stray []readers.Gap
}

type project struct {
	assets    []storedAsset
	coverage  *coverage
	malformed []readers.Gap
}

type storedAsset struct {
	assetType, name string
	data            []byte
}

// NewStore returns an empty store.
func NewStore() *Store {
	return &Store{
		wanted:   readers.AssetTypes(resource.Types()),
		projects: map[string]*project{}, numbers: map[string]string{}, seen: map[string]bool{},
	}
}

func (s *Store) project(name string) *project {
	if s.projects[name] == nil {
		s.projects[strings.Clone(name)] = new(project)
	}
	return s.projects[name]
}

func (s *Store) addCoverage(c *coverage) {
	s.project(c.Project).coverage = c
	s.setNumber(c.Project, c.Number)
}

// setNumber records that an id and a number are one project.
func (s *Store) setNumber(id, number string) {
	if resource.IsProjectNumber(number) && id != "" && !resource.IsProjectNumber(id) && s.numbers[id] == "" {
		s.numbers[strings.Clone(id)] = strings.Clone(number)
	}
}

// add takes one asset of an export or a listing. origin and place say where it is, should it be malformed.
func (s *Store) add(envelope value.Value, origin, place string) {
	asset := readers.Asset{
		Type: typeOf(envelope),
		Name: resource.Relative(envelope.Get("name").Text()),
		Data: envelope.At("resource.data"),
	}
	if asset.Data.Kind() == value.String { // as BigQuery exports have it
		asset.Data, _ = value.Parse([]byte(asset.Data.Text()))
	}
	s.learnNumber(asset, envelope)
	if asset.Project() != "" && asset.Project() != "_" {
		s.project(asset.Project())
	}
	if asset.Type == "" {
		s.malformed(origin, place, "", "it has no asset type")
	}
	if !slices.Contains(s.wanted, asset.Type) || envelope.Get("deleted").True() {
		return
	}
	s.seen[strings.Clone(asset.Type)] = true
	switch o, named := asset.Object(); {
	case !named && !asset.IsGroupManager():
		s.malformed(origin, place, asset.Type, fmt.Sprintf("%q is not the name of a %s", asset.Name, asset.Type))
	case len(asset.Data.Members()) > 0:
		p := s.project(asset.Project())
		p.assets = append(p.assets, storedAsset{strings.Clone(asset.Type), strings.Clone(asset.Name), slices.Clone(asset.Data.AppendJSON(nil))})
	case envelope.Get("resource").Exists() || !hasOtherContent(envelope):
		p := s.project(asset.Project())
		p.malformed = append(p.malformed, readers.Gap{
			Types: typesNeeding(asset.Type), Location: strings.Clone(o.ID.Location),
			Cause: fmt.Sprintf("%s, %s: %s has no resource body", origin, place, asset.Name),
		})
	}
}

func typeOf(envelope value.Value) string {
	return cmp.Or(envelope.Get("asset_type").Text(), envelope.Get("assetType").Text())
}

// typesNeeding returns the resource types that a malformed asset leaves in doubt.
func typesNeeding(assetType string) []resource.Type {
	return slices.DeleteFunc(resource.Types(), func(t resource.Type) bool { return !slices.Contains(readers.AssetTypes([]resource.Type{t}), assetType) })
}

// hasOtherContent is for exports of policies that were joined to one of resources.
func hasOtherContent(envelope value.Value) bool {
	return envelope.Get("iam_policy").Exists() || envelope.Get("iamPolicy").Exists()
}

func (s *Store) learnNumber(asset readers.Asset, envelope value.Value) {
	s.setNumber(asset.Data.Get("projectId").Text(), asset.Data.Get("projectNumber").Text())
	if number, ok := strings.CutPrefix(envelope.Get("ancestors").First().Text(), "projects/"); ok {
		s.setNumber(asset.Project(), number)
	}
	if parent := envelope.At("resource.parent").Text(); strings.HasPrefix(parent, "//cloudresourcemanager.googleapis.com/projects/") {
		s.setNumber(asset.Project(), resource.LastSegment(parent))
	}
	s.setNumber(readers.Asset{Name: asset.Data.Get("name").Text()}.Project(), asset.Project())
}

// malformed makes every absence of the asset's type doubtful, since the asset may be the one that is looked for.
func (s *Store) malformed(origin, place, assetType, why string) {
	types := resource.Types()
	if assetType != "" {
		types = typesNeeding(assetType)
	}
	const mostListed = 20
	gap := readers.Gap{Types: types, Everyone: true, Cause: fmt.Sprintf("%s, %s: malformed asset: %s", origin, place, why)}
	if len(s.stray) >= mostListed {
		gap.Types, gap.Cause = resource.Types(), origin+": more assets are malformed"
		s.stray = s.stray[:mostListed]
	}
	s.stray = append(s.stray, gap)
}

// Projects returns the projects that it has resources or coverage of, by id where that is known.
func (s *Store) Projects() []string {
	ids := map[string]string{}
	for id, number := range s.numbers {
		ids[number] = id
	}
	names := map[string]bool{}
	for name, p := range s.projects {
		if p.coverage != nil || len(p.assets)+len(p.malformed) > 0 {
			names[cmp.Or(ids[name], name)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// ProjectNumber implements readers.Source.
func (s *Store) ProjectNumber(_ context.Context, id string) (string, error) {
	return s.numbers[id], nil
}

// ProjectID implements readers.Source.
func (s *Store) ProjectID(_ context.Context, number string) string {
	for id, known := range s.numbers {
		if known == number {
			return id
		}
	}
	return number
}

// Read implements readers.Source.
func (s *Store) Read(_ context.Context, request readers.Request) *readers.Inventory {
	inventory := &readers.Inventory{Project: request.Project, Gaps: slices.Clone(s.stray)}
	known := false
	for _, p := range []*project{s.projects[request.Project], s.projects[s.numbers[request.Project]]} {
		if p == nil {
			continue
		}
		known = true
		inventory.Gaps = append(inventory.Gaps, p.malformed...)
		for _, stored := range p.assets {
			data, _ := value.Parse(stored.data) // it was parsed before
			inventory.Assets = append(inventory.Assets, readers.Asset{Type: stored.assetType, Name: stored.name, Data: data})
		}
		if c := p.coverage; c != nil {
			inventory.Searched, inventory.SizeGaps, inventory.Gaps = c.Searched, c.SizeGaps, append(inventory.Gaps, c.Gaps...)
		}
	}
	if !known {
		inventory.Gaps = append(inventory.Gaps, readers.Gap{Types: request.Types, Cause: "the snapshot has nothing of this project"})
	} else if inventory.Searched == nil {
		s.inferCoverage(inventory)
	}
	inventory.Gaps = slices.DeleteFunc(inventory.Gaps, func(gap readers.Gap) bool { return !request.Touches(gap) })
	return inventory
}

// inferCoverage is for exports, which do not say what was asked for.
func (s *Store) inferCoverage(inventory *readers.Inventory) {
	inventory.Searched = map[resource.Type][]string{}
	for assetType := range s.seen {
		for _, t := range readers.TypesIn(assetType) {
			inventory.Searched[t] = nil
		}
	}
	for _, t := range s.Complete {
		inventory.Searched[t] = nil
	}
	inventory.SizeGaps = []readers.Gap{{Cause: readers.SizeNotInSource}} // for the managers that it lacks
	if s.numbers[inventory.Project] != "" || resource.IsProjectNumber(inventory.Project) {
		return
	}
	for name, p := range s.projects {
		if resource.IsProjectNumber(name) && len(p.assets) > 0 && s.ProjectID(context.Background(), name) == name {
			inventory.Gaps = append(inventory.Gaps, readers.Gap{
				Types: readers.TypesIn(p.assets[0].assetType), Vacant: true,
				Cause: "the export names a project by its number alone, which may be this one: export cloudresourcemanager.googleapis.com/Project too",
			})
		}
	}
}
