package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/readers"
	"driftscan/internal/types/catalog"
)

// add takes one asset of an export or a listing. read is the time of the list around it, or zero.
func (s *Store) add(envelope value.Value, where place, read time.Time) {
	asset := assetIn(envelope)
	isWorldwide := s.nameInFull(&asset, envelope)
	isItem := s.nameAsInAPI(&asset)
	s.learnNumber(asset, envelope)
	project := resource.Project(asset.Name)
	if isItem && s.isAboveProjects(asset) {
		project = asset.Name
	}
	if project != "" && project != "_" {
		s.project(project)
	}
	if asset.Type == "" {
		s.malformed(where, "", "it has no asset type")
	}
	if isItem && s.needing[asset.Type] != nil {
		s.addContents(asset, envelope, isWorldwide, where, read)
	}
}

// addContents keeps the resource and the policy of an asset that some type needs.
func (s *Store) addContents(asset catalog.Asset, envelope value.Value, isWorldwide bool, where place, read time.Time) {
	keep := func(content string, data []byte) {
		s.entry(assetName{asset.Type, asset.Name, content}, isWorldwide).take(assetCopy{
			data:    slices.Clone(data),
			read:    cmp.Or(timeIn(envelope, "read_time", "readTime"), read),
			updated: timeIn(envelope, "update_time", "updateTime"),
		}, where)
	}
	if envelope.Get("deleted").True() {
		if s.isWellNamed(asset) {
			keep(resourceContent, nil)
		}
		return
	}
	hasBody := envelope.Get("resource").Exists() || !asset.Policy.Exists()
	if hasBody {
		s.seen[assetName{assetType: strings.Clone(asset.Type), content: resourceContent}] = true
	}
	if !s.isWellNamed(asset) {
		s.malformed(where, asset.Type, fmt.Sprintf("%q is not the name of a %s", asset.Name, asset.Type))
		return
	}
	if asset.Policy.Exists() && s.holdsPolicy(asset.Type) {
		s.seen[assetName{assetType: strings.Clone(asset.Type), content: policyContent}] = true
		keep(policyContent, asset.Policy.AppendJSON(nil))
	}
	if ancestors := envelope.Get("ancestors"); isContainer(asset) && asset.Data.Exists() && ancestors.IsSet() {
		asset.Data = asset.Data.With(readers.AncestorsField, ancestors)
	}
	if len(asset.Data.Members()) > 0 {
		keep(resourceContent, asset.Data.AppendJSON(nil))
	} else if hasBody && !resource.IsAboveProjects(asset.Name) {
		s.lacksBody(asset, where)
	}
}

func isContainer(asset catalog.Asset) bool {
	return resource.Name(resource.Container(asset.Name)) == asset.Name
}

// lacksBody makes the absences of the asset's type doubtful, in its own project and location.
func (s *Store) lacksBody(asset catalog.Asset, where place) {
	p := s.project(resource.Container(asset.Name))
	p.malformed = append(p.malformed, readers.Gap{
		Types:    s.needing[asset.Type],
		Location: strings.Clone(resource.Location(asset.Name)),
		Cause:    fmt.Sprintf("%s: %s has no resource body", where, asset.Name),
	})
}

// nameInFull gives a name that is unique worldwide, which exports have alone, its project.
func (s *Store) nameInFull(asset *catalog.Asset, envelope value.Value) (isWorldwide bool) {
	types := s.types.TypesOfAsset(asset.Type)
	if len(types) == 0 || !types[0].Identity.Worldwide {
		return false
	}
	project := resource.Project(asset.Name)
	if project == "" || project == "_" {
		number := cmp.Or(projectAbove(envelope), asset.Data.Get("projectNumber").Text())
		asset.Name = catalog.ID{Type: types[0], Container: number, Name: resource.LastSegment(asset.Name)}.Path()
	}
	return true
}

// aboveProjects has the starts of the names of what belongs to no project, such as an organization's role.
var aboveProjects = []string{"organizations/", "folders/", "billingAccounts/", "locations/"}

// nameAsInAPI gives an asset the name that its API has for it. It fails for one that no type can have.
func (s *Store) nameAsInAPI(asset *catalog.Asset) bool {
	_, belowHost, _ := strings.Cut(strings.TrimPrefix(asset.Name, "//"), "/")
	isAbove := func(start string) bool { return strings.HasPrefix(belowHost, start) }
	if strings.HasPrefix(asset.Name, "//") && slices.ContainsFunc(aboveProjects, isAbove) {
		container := catalog.Asset{Type: asset.Type, Name: belowHost}
		if s.isAboveProjects(container) {
			asset.Name = belowHost
		}
		return asset.Name == belowHost
	}
	for _, t := range s.types.TypesOfAsset(asset.Type) {
		collection := t.Source.Collection
		if collection != nil && collection.FromAssetName != nil && asset.Name != "" {
			asset.Name = collection.FromAssetName(asset.Name, asset.Data)
			return asset.Name != ""
		}
	}
	return true
}

// isAboveProjects reports whether an asset is itself a folder or an organization, and those are read.
func (s *Store) isAboveProjects(asset catalog.Asset) bool {
	isOfItsKind := func(t *catalog.Type) bool { return t.CanBeIn(asset.Name) }
	return resource.IsAboveProjects(asset.Name) && isContainer(asset) &&
		slices.ContainsFunc(s.types.TypesOfAsset(asset.Type), isOfItsKind)
}

// isWellNamed also takes the names of objects that share a collection with ours, but are of another type.
func (s *Store) isWellNamed(asset catalog.Asset) bool {
	types := s.types.TypesOfAsset(asset.Type)
	if len(types) == 0 { // a type only draws on it
		return resource.Project(asset.Name) != ""
	}
	return slices.ContainsFunc(types, func(t *catalog.Type) bool {
		_, fits := t.ParseID(asset.Name)
		sharesCollection := t.Source.Collection != nil && t.Source.Collection.Holds(asset.Name)
		return fits || sharesCollection
	})
}

func (s *Store) holdsPolicy(assetType string) bool {
	return slices.ContainsFunc(s.types.TypesOfAsset(assetType), func(t *catalog.Type) bool {
		return t.Policy != nil && s.types.Find(t.Grants().Name) != nil
	})
}

// entry returns where the copies of an asset go.
func (s *Store) entry(name assetName, isWorldwide bool) *storedAsset {
	stored := s.byName[name]
	if stored != nil {
		return stored
	}
	name.assetType, name.name = strings.Clone(name.assetType), strings.Clone(name.name)
	stored = &storedAsset{assetName: name}
	p := s.project(resource.Container(name.name))
	s.byName[name] = stored
	s.assets = append(s.assets, stored)
	p.assets = append(p.assets, stored)
	if isWorldwide {
		anywhere := resource.WithoutProject(name.name)
		s.worldwide[anywhere] = append(s.worldwide[anywhere], stored)
	}
	return stored
}

func (s *Store) learnNumber(asset catalog.Asset, envelope value.Value) {
	project := resource.Project(asset.Name)
	s.setNumber(asset.Data.Get("projectId").Text(), asset.Data.Get("projectNumber").Text())
	s.setNumber(project, projectAbove(envelope))
	s.setNumber(resource.Project(asset.Data.Get("name").Text()), project)
}

// malformed makes every absence of the asset's type doubtful, since the asset may be the one that is looked for.
func (s *Store) malformed(where place, assetType, why string) {
	const mostListed = 20
	gap := readers.Gap{
		Types:          s.needing[assetType],
		InEveryProject: true,
		Cause:          fmt.Sprintf("%s: malformed asset: %s", where, why),
	}
	if len(s.malformedAnywhere) >= mostListed {
		gap.Types, gap.Cause = nil, where.origin+": more assets are malformed"
		s.malformedAnywhere = s.malformedAnywhere[:mostListed]
	}
	if gap.Types == nil {
		gap.Types = catalog.NamesOf(s.types.Types())
	}
	s.malformedAnywhere = append(s.malformedAnywhere, gap)
}
