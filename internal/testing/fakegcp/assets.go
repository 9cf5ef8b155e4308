package fakegcp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
)

// Asset is an API object under its Cloud Asset Inventory type. It may have only a policy, as a project's does.
type Asset struct {
	Type string
	// Name starts with "projects/ID", even a bucket's, or is a folder's or an organization's.
	Name   string
	Data   value.Value
	Policy value.Value
}

// ParseAssets reads a JSON list of assets in the shape of an export, with `resource.data`, `iam_policy` or both.
func ParseAssets(content []byte) ([]Asset, error) {
	list, err := value.Parse(content)
	if err != nil {
		return nil, err
	}
	var assets []Asset
	for _, item := range list.Items() {
		fullName := item.Get("name").Text()
		_, name, _ := strings.Cut(strings.TrimPrefix(fullName, "//"), "/")
		if resource.Container(name) == "" {
			return nil, fmt.Errorf("write the asset name %q as //SERVICE/projects/ID/…", fullName)
		}
		assets = append(assets, Asset{
			Type:   item.Get("asset_type").Text(),
			Name:   name,
			Data:   item.At("resource.data"),
			Policy: item.Get("iam_policy"),
		})
	}
	return assets, nil
}

func (a Asset) project() string { return resource.Container(a.Name) }

func (a Asset) service() string { return serviceOf(a.Type) }

// serviceOf returns "dns" for the name of that API, or for one of its asset types.
func serviceOf(name string) string {
	service, _, _ := strings.Cut(name, ".")
	return service
}

func (a Asset) isFirstGeneration() bool { return strings.HasSuffix(a.Type, "/CloudFunction") }

// inSecondForm is what the v2 API tells of a first-generation function.
func (a Asset) inSecondForm() value.Value {
	return object("name", value.NewString(a.Name)).With("environment", value.NewString("GEN_1"))
}

// index finds assets quickly, since benchmarks have many.
type index struct {
	byProject map[string][]Asset
	byName    map[serviceAndName]Asset
	// projectIDs is by number.
	projectIDs map[string]string
}

type serviceAndName struct{ service, name string }

func newIndex(assets []Asset) index {
	x := index{map[string][]Asset{}, map[serviceAndName]Asset{}, map[string]string{}}
	for _, a := range assets {
		x.byProject[a.project()] = append(x.byProject[a.project()], a)
		x.byName[serviceAndName{a.service(), a.Name}] = a
	}
	for id := range x.byProject {
		x.projectIDs[ProjectNumber(id)] = id
	}
	return x
}

// anywhere returns the name of the asset, in any project, whose name goes on as rest does.
func (x index) anywhere(service, rest string) string {
	for id := range x.byProject {
		name := "projects/" + id + "/" + rest
		if _, ok := x.byName[serviceAndName{service, name}]; ok {
			return name
		}
	}
	return ""
}

// Set changes the asset whose name ends in suffix, at a dotted path in which numbers are list
// indexes. An absent value removes what is there, and with no path the whole asset.
func (c *Cloud) Set(suffix, path string, to value.Value) {
	i := c.edit(suffix)
	if path == "" {
		c.Assets = slices.Delete(c.Assets, i, i+1)
		return
	}
	c.Assets[i].Data = Edit(c.Assets[i].Data, path, to)
}

// SetPolicy is Set for the asset's IAM policy. With no path, it replaces the whole policy.
func (c *Cloud) SetPolicy(suffix, path string, to value.Value) {
	i := c.edit(suffix)
	c.Assets[i].Policy = Edit(c.Assets[i].Policy, path, to)
}

// edit returns the position of an asset that may now be changed. Requests in flight keep the old list.
func (c *Cloud) edit(suffix string) int {
	i := slices.IndexFunc(c.Assets, func(a Asset) bool { return strings.HasSuffix(a.Name, suffix) })
	if i < 0 {
		panic("no asset's name ends in " + suffix)
	}
	c.Assets = slices.Clone(c.Assets)
	return i
}

// Edit returns a copy of a JSON document with one value set or removed, as for Set.
func Edit(document value.Value, path string, to value.Value) value.Value {
	if path == "" {
		return to
	}
	step, rest, _ := strings.Cut(path, ".")
	position, err := strconv.Atoi(step)
	if err != nil {
		return document.With(step, Edit(document.Get(step), rest, to))
	}
	items := append(slices.Clone(document.Items()), value.Value{})
	items[position] = Edit(items[position], rest, to)
	return value.NewList(items...).Filter(value.Value.Exists)
}
