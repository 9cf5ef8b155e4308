package fakegcp

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/value"
)

// Asset is an API object under its Cloud Asset Inventory type and name.
type Asset struct {
	Type string
	Name string // projects/P/...
	Data value.Value
}

// ParseAssets reads a JSON list of assets in the shape of an export.
func ParseAssets(content []byte) ([]Asset, error) {
	list, err := value.Parse(content)
	var assets []Asset
	for _, item := range list.Items() {
		_, name, _ := strings.Cut(strings.TrimPrefix(item.Get("name").Text(), "//"), "/")
		assets = append(assets, Asset{item.Get("asset_type").Text(), name, item.At("resource.data")})
	}
	return assets, err
}

func (a Asset) project() string { return strings.Split(a.Name, "/")[1] }

func (a Asset) service() string { return a.Type[:strings.IndexByte(a.Type, '.')] }

// scope is "global", "regions/R", "zones/Z" or "locations/L".
func (a Asset) scope() string {
	parts := strings.Split(a.Name, "/")
	return strings.Join(parts[2:len(parts)-2], "/")
}

func (a Asset) collection() string {
	parts := strings.Split(a.Name, "/")
	return parts[len(parts)-2]
}

func (a Asset) isFirstGeneration() bool { return strings.HasSuffix(a.Type, "/CloudFunction") }

type call struct {
	service, version, path string
	parts                  []string
	query                  url.Values
}

func object(name string, v value.Value) value.Value { return value.NewObject().With(name, v) }

func texts(items ...string) value.Value {
	list := make([]value.Value, len(items))
	for i, item := range items {
		list[i] = value.NewString(item)
	}
	return value.NewList(list...)
}

// page cuts one page out of items, and returns an answer that has its token.
func page[T any](v view, items []T, token string, sizes ...string) ([]T, value.Value) {
	if v.EmptyPages && !strings.HasSuffix(token, "+") {
		return nil, object("nextPageToken", value.NewString(token+"+"))
	}
	size := cmp.Or(v.PageSize, 500)
	if asked, _ := strconv.Atoi(cmp.Or(sizes...)); asked > 0 {
		size = min(size, asked)
	}
	start, _ := strconv.Atoi(strings.TrimSuffix(token, "+"))
	if start+size >= len(items) {
		return items[min(start, len(items)):], value.NewObject()
	}
	return items[start : start+size], object("nextPageToken", value.NewString(strconv.Itoa(start+size)))
}

// withList leaves an empty list out, as the APIs do.
func withList(answer value.Value, name string, items []value.Value) value.Value {
	if len(items) == 0 {
		return answer
	}
	return answer.With(name, value.NewList(items...))
}

func (v view) resources(c call) value.Value {
	if len(c.parts) < 4 {
		return value.Value{}
	}
	assets := slices.DeleteFunc(slices.Clone(v.index[c.parts[1]]), func(a Asset) bool {
		secondOnly := strings.Contains(c.query.Get("filter"), "GEN_2")
		return a.service() != c.service || c.service == "cloudfunctions" && (c.version == "v1" && !a.isFirstGeneration() || secondOnly && a.isFirstGeneration())
	})
	for _, a := range assets {
		if a.Name == c.path {
			return a.Data
		}
		if c.path == a.Name+"/nodePools" {
			return object("nodePools", a.Data.Get("nodePools"))
		}
		if pool, ok := strings.CutPrefix(c.path, a.Name+"/nodePools/"); ok {
			return a.Data.Get("nodePools").Filter(func(p value.Value) bool { return p.Get("name").Text() == pool }).First()
		}
	}
	collections := []string{"functions", "clusters", "attachedClusters", "routers", "backendServices", "instanceGroupManagers"}
	if collection := c.parts[len(c.parts)-1]; slices.Contains(collections, collection) {
		return v.list(c, assets, strings.Join(c.parts[2:len(c.parts)-1], "/"), collection)
	}
	return value.Value{}
}

func (v view) list(c call, assets []Asset, scope, collection string) value.Value {
	everywhere := scope == "aggregated" || scope == "locations/-"
	assets = slices.DeleteFunc(assets, func(a Asset) bool {
		return a.collection() != collection || !everywhere && a.scope() != scope || v.Unreachable != "" && strings.Contains(a.scope(), "/"+v.Unreachable)
	})
	answer := value.NewObject()
	if c.service != "container" { // which has no paging
		assets, answer = page(v, assets, c.query.Get("pageToken"), c.query.Get("pageSize"), c.query.Get("maxResults"))
	}
	if scope == "aggregated" {
		return v.aggregate(answer, assets, collection)
	}
	items := make([]value.Value, len(assets))
	for i, a := range assets {
		if items[i] = a.Data; c.version == "v2" && a.isFirstGeneration() {
			items[i] = value.MustParse(fmt.Sprintf(`{"name": %q, "environment": "GEN_1"}`, a.Name))
		}
	}
	if field := map[string]string{"container": "missingZones", "cloudfunctions": "unreachable"}[c.service]; field != "" && v.Unreachable != "" {
		answer = answer.With(field, texts(v.Unreachable))
	}
	if c.service == "compute" {
		collection = "items"
	}
	return withList(answer, collection, items)
}

func (v view) aggregate(answer value.Value, assets []Asset, collection string) value.Value {
	byScope := map[string][]value.Value{}
	for _, a := range assets {
		byScope[a.scope()] = append(byScope[a.scope()], a.Data)
	}
	scopes := value.MustParse(`{"regions/me-west1": {"warning": {"code": "NO_RESULTS_ON_PAGE"}}}`)
	for scope, items := range byScope {
		scopes = scopes.With(scope, object(collection, value.NewList(items...)))
	}
	if v.Unreachable != "" {
		scopes = scopes.With("regions/"+v.Unreachable, value.MustParse(`{"warning": {"code": "UNREACHABLE"}}`))
	}
	return answer.With("items", scopes)
}

// Set changes the asset whose name ends in suffix, at a dotted path in which numbers are list
// indexes. An absent value removes what is there, and with no path the whole asset.
func (c *Cloud) Set(suffix, path string, to value.Value) {
	i := slices.IndexFunc(c.Assets, func(a Asset) bool { return strings.HasSuffix(a.Name, suffix) })
	if i < 0 {
		panic("no asset's name ends in " + suffix)
	}
	if c.Assets = slices.Clone(c.Assets); path == "" {
		c.Assets = slices.Delete(c.Assets, i, i+1)
	} else {
		c.Assets[i].Data = Edit(c.Assets[i].Data, path, to)
	}
}

// Edit returns a copy of a JSON document with one value set or removed, as for Set.
func Edit(document value.Value, path string, to value.Value) value.Value {
	if path == "" {
		return to
	}
	step, rest, _ := strings.Cut(path, ".")
	index, err := strconv.Atoi(step)
	if err != nil {
		return document.With(step, Edit(document.Get(step), rest, to))
	}
	items := append(slices.Clone(document.Items()), value.Value{})
	items[index] = Edit(items[index], rest, to)
	return value.NewList(items...).Filter(value.Value.Exists)
}
