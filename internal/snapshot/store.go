package snapshot

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// Store holds assets by project, as compact JSON until a project is read. It is a readers.Source.
type Store struct {
	// Taken is when the oldest of its data was read from the cloud, in RFC 3339. It is "" if no file says.
	Taken string
	// Complete has the types that an export covers even if it holds none.
	Complete []resource.Type

	wanted   []string
	assets   []*storedAsset
	byName   map[assetName]*storedAsset
	projects map[string]*project // by id, or by number where an asset's name has that
	numbers  map[string]string   // id -> number
	ids      map[string]string   // number -> id
	seen     map[string]bool     // the asset types that it holds
	// stray are the malformed assets that no project can be told for.
	stray []readers.Gap
	// loaded counts the assets taken from each file, so that a download that starts again adds none twice.
	loaded map[string]int
	// oldestHeader is the earliest time in the header of a snapshot of ours.
	oldestHeader time.Time
	// numberGaps is findNumberGaps, run once.
	numberGaps func() []readers.Gap
}

type assetName struct{ assetType, name string }

type project struct {
	assets   []*storedAsset
	coverage *coverage
	// coveredIn names the file that has the coverage.
	coveredIn string
	malformed []readers.Gap
}

// NewStore returns an empty store.
func NewStore() *Store {
	s := &Store{
		wanted: readers.AssetTypes(resource.Types()), byName: map[assetName]*storedAsset{}, seen: map[string]bool{},
		projects: map[string]*project{}, numbers: map[string]string{}, ids: map[string]string{},
		loaded: map[string]int{},
	}
	s.numberGaps = sync.OnceValue(s.findNumberGaps)
	return s
}

func (s *Store) project(name string) *project {
	if s.projects[name] == nil {
		s.projects[strings.Clone(name)] = new(project)
	}
	return s.projects[name]
}

func (s *Store) addCoverage(c *coverage, origin string) error {
	p := s.project(c.Project)
	if p.coverage != nil && p.coveredIn != origin {
		return fmt.Errorf("%s is a snapshot of project %s too: give only the newest", p.coveredIn, c.Project)
	}
	p.coverage, p.coveredIn = c, origin
	s.setNumber(c.Project, c.Number)
	return nil
}

// setNumber records that an id and a number are one project.
func (s *Store) setNumber(id, number string) {
	if resource.IsProjectNumber(number) && id != "" && !resource.IsProjectNumber(id) && s.numbers[id] == "" {
		id, number = strings.Clone(id), strings.Clone(number)
		s.numbers[id], s.ids[number] = number, id
	}
}

// add takes one asset of an export or a listing. read is the time of the list around it, or zero.
func (s *Store) add(envelope value.Value, where place, read time.Time) {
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
		s.malformed(where, "", "it has no asset type")
	}
	if !slices.Contains(s.wanted, asset.Type) {
		return
	}
	dated := assetCopy{
		read:    cmp.Or(timeIn(envelope, "read_time", "readTime"), read),
		updated: timeIn(envelope, "update_time", "updateTime"),
	}
	if envelope.Get("deleted").True() {
		s.entry(asset).take(dated, where)
		return
	}
	s.seen[strings.Clone(asset.Type)] = true
	o, named := asset.Object()
	switch {
	case !named && !asset.IsGroupManager():
		s.malformed(where, asset.Type, fmt.Sprintf("%q is not the name of a %s", asset.Name, asset.Type))
	case len(asset.Data.Members()) > 0:
		dated.data = slices.Clone(asset.Data.AppendJSON(nil))
		s.entry(asset).take(dated, where)
	case envelope.Get("resource").Exists() || !hasOtherContent(envelope):
		p := s.project(asset.Project())
		p.malformed = append(p.malformed, readers.Gap{
			Types: typesNeeding(asset.Type), Location: strings.Clone(o.ID.Location),
			Cause: fmt.Sprintf("%s: %s has no resource body", where, asset.Name),
		})
	}
}

// entry returns where the copies of an asset go.
func (s *Store) entry(asset readers.Asset) *storedAsset {
	name := assetName{strings.Clone(asset.Type), strings.Clone(asset.Name)}
	if s.byName[name] == nil {
		stored := &storedAsset{assetType: name.assetType, name: name.name}
		p := s.project(asset.Project())
		s.byName[name], s.assets, p.assets = stored, append(s.assets, stored), append(p.assets, stored)
	}
	return s.byName[name]
}

func projectOf(name string) string { return readers.Asset{Name: name}.Project() }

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
	s.setNumber(projectOf(asset.Data.Get("name").Text()), asset.Project())
}

// malformed makes every absence of the asset's type doubtful, since the asset may be the one that is looked for.
func (s *Store) malformed(where place, assetType, why string) {
	types := resource.Types()
	if assetType != "" {
		types = typesNeeding(assetType)
	}
	const mostListed = 20
	gap := readers.Gap{Types: types, Everyone: true, Cause: fmt.Sprintf("%s: malformed asset: %s", where, why)}
	if len(s.stray) >= mostListed {
		gap.Types, gap.Cause = resource.Types(), where.origin+": more assets are malformed"
		s.stray = s.stray[:mostListed]
	}
	s.stray = append(s.stray, gap)
}

// Projects returns the projects that it has resources or coverage of, by id where that is known.
func (s *Store) Projects() []string {
	names := map[string]bool{}
	for name, p := range s.projects {
		if p.coverage != nil || len(p.assets)+len(p.malformed) > 0 {
			names[cmp.Or(s.ids[name], name)] = true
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
	return cmp.Or(s.ids[number], number)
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
			if stored.data == nil {
				continue
			}
			data, _ := value.Parse(stored.data) // it was parsed before
			asset := readers.Asset{Type: stored.assetType, Name: stored.name, Data: data}
			inventory.Assets = append(inventory.Assets, asset)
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
	if s.numbers[inventory.Project] == "" && !resource.IsProjectNumber(inventory.Project) {
		inventory.Gaps = append(inventory.Gaps, s.numberGaps()...)
	}
}

// findNumberGaps returns a gap for each asset type that is held under a number whose project is not known.
func (s *Store) findNumberGaps() []readers.Gap {
	const cause = "the export names a project by its number alone, which may be this one: " +
		"export cloudresourcemanager.googleapis.com/Project too"
	var gaps []readers.Gap
	found := map[string]bool{}
	for _, asset := range s.assets {
		project := projectOf(asset.name)
		if asset.data != nil && resource.IsProjectNumber(project) && s.ids[project] == "" && !found[asset.assetType] {
			found[asset.assetType] = true
			gaps = append(gaps, readers.Gap{Types: readers.TypesIn(asset.assetType), Vacant: true, Cause: cause})
		}
	}
	return slices.DeleteFunc(gaps, func(gap readers.Gap) bool { return len(gap.Types) == 0 })
}
