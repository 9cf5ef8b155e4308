package snapshot

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"driftscan/internal/base/resource"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// Store holds assets by project, as compact JSON until a project is read. It is a readers.Source.
type Store struct {
	// Taken is when the oldest of its data was read from the cloud, in RFC 3339. It is "" if no file says.
	Taken string
	// Complete has the types that an export covers even if it holds none.
	Complete []*catalog.Type

	types *catalog.Catalog
	// needing has the types that each asset type of ours bears on.
	needing  map[string][]string
	assets   []*storedAsset
	byName   map[assetName]*storedAsset
	projects map[string]*project // by id, or by number where an asset's name has that
	numbers  map[string]string   // id -> number
	ids      map[string]string   // number -> id
	// seen has the asset types that it holds, with no name.
	seen map[assetName]bool
	// worldwide has the assets whose names need no project, under the name without it.
	worldwide map[string][]*storedAsset
	// malformedAnywhere has a gap for each malformed asset whose project is not known.
	malformedAnywhere []readers.Gap
	// loaded counts the assets taken from each file, so that a download that starts again adds none twice.
	loaded map[string]int
	// oldestHeader is the earliest time in the header of a snapshot of ours.
	oldestHeader time.Time
	// numberGaps is findNumberGaps, run once.
	numberGaps func() []readers.Gap
	kept       kept
}

// assetName tells an asset's resource from its policy too, since exports have them apart.
type assetName struct{ assetType, name, content string }

// The contents of an asset.
const (
	resourceContent = "RESOURCE"
	policyContent   = "IAM_POLICY"
)

type project struct {
	assets   []*storedAsset
	coverage *coverage
	// coveredIn names the file that has the coverage.
	coveredIn string
	malformed []readers.Gap
}

// NewStore returns an empty store.
func NewStore(types *catalog.Catalog) *Store {
	s := &Store{
		types:     types,
		needing:   map[string][]string{},
		byName:    map[assetName]*storedAsset{},
		seen:      map[assetName]bool{},
		worldwide: map[string][]*storedAsset{},
		projects:  map[string]*project{},
		numbers:   map[string]string{},
		ids:       map[string]string{},
		loaded:    map[string]int{},
	}
	for _, t := range types.Types() {
		for _, assetType := range t.AssetTypes() {
			s.needing[assetType] = append(s.needing[assetType], t.Name)
		}
	}
	s.kept.searched = map[string]Searched{}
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

// Projects returns the containers that it has resources or coverage of, with a project by id where that is known.
func (s *Store) Projects() []string {
	names := map[string]bool{}
	for name, p := range s.projects {
		if p.coverage != nil || len(p.assets)+len(p.malformed) > 0 {
			names[cmp.Or(s.ids[name], name)] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
