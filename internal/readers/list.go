package readers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// scope is where one call lists.
type scope struct {
	// path is what comes before the collection's name, such as projects/P/regions/R.
	path     string
	location string
	// parent is the name of the resource at path, if there is one.
	parent       string
	isAggregated bool
}

func (r *read) scopeOf(collection *catalog.Collection, location string) scope {
	where := scope{path: "projects/" + r.Project, location: location}
	isCompute := collection.Layout == catalog.Aggregated || collection.Layout == catalog.AggregatedOnly
	switch {
	case collection.Layout == catalog.ByProject:
	case collection.Layout == catalog.Global, isCompute && location == resource.Global:
		where.path += "/global"
	case isCompute && location == everywhere:
		where.path += "/aggregated"
		where.isAggregated = true
	case isCompute:
		where.path += "/regions/" + location
	default:
		where.path += "/locations/" + cmp.Or(location, "-")
	}
	return where
}

func (r *read) callTo(collection *catalog.Collection, location string) gcp.Call {
	return gcp.Call{
		Service:    *collection.API,
		Project:    catalog.ID{Container: r.Project}.Project(),
		Location:   location,
		Permission: strings.Join(collection.Permissions, " and "),
	}
}

func (r *read) call(collection *catalog.Collection, where scope) gcp.Call {
	call := r.callTo(collection, where.location)
	call.Path = cmp.Or(collection.URL, "{path}/"+collection.Name)
	call.Path = strings.Replace(call.Path, "{project}", url.PathEscape(r.Project), 1)
	call.Path = strings.Replace(call.Path, "{parent}", url.PathEscape(where.parent), 1)
	call.Path = strings.Replace(call.Path, "{path}", escapePath(where.path), 1)
	call.Field, call.Body = cmp.Or(collection.Items, collection.Name), collection.Body
	call.Query = url.Values{}
	for name := range collection.Query {
		call.Query.Set(name, strings.Replace(collection.Query.Get(name), "{project}", r.Project, 1))
	}
	if where.isAggregated {
		call.Query.Set("returnPartialSuccess", "true") // or one region that is down fails the whole list
	}
	return call
}

func escapePath(path string) string {
	steps := strings.Split(path, "/")
	for i, step := range steps {
		steps[i] = url.PathEscape(step)
	}
	return strings.Join(steps, "/")
}

func (r *read) get(ctx context.Context, collection *catalog.Collection, call gcp.Call) (value.Value, error) {
	report, err := r.openings[collection.API].enter(collection)
	if err != nil {
		return value.Value{}, err
	}
	answer, err := r.Client.Get(ctx, call)
	report(err)
	return answer, err
}

// listed is the outcome of one list, with all its pages.
type listed struct {
	assets []catalog.Asset
	// unreachable has the locations that did not answer, and the constant everywhere if the API does not say which.
	unreachable []string
	err         error
	// sharesFirstError is set if no call was made, because the API's first call failed in a way that this one would.
	sharesFirstError bool
}

func (r *read) list(ctx context.Context, collection *catalog.Collection, where scope) listed {
	report, err := r.openings[collection.API].enter(collection)
	if err != nil {
		return listed{err: err, sharesFirstError: true}
	}
	l := listing{read: r, collection: collection, where: where}
	l.err = r.Client.Pages(ctx, r.call(collection, where), func(page value.Value) error {
		report(nil)
		return l.addPage(page)
	})
	report(l.err)
	return l.listed
}

// listing gathers the pages of one list.
type listing struct {
	listed
	read       *read
	collection *catalog.Collection
	where      scope
}

var errShape = errors.New("the answer does not have the shape of a list")

func (l *listing) addPage(page value.Value) error {
	for _, field := range []string{"unreachable", "unreachables", "missingZones"} {
		l.addUnreachable(page.Get(field).Texts()...)
	}
	if l.collection.Unreached != nil {
		l.addUnreachable(l.collection.Unreached(page)...)
	}
	var err error
	items := page.Get("items")
	switch {
	case l.where.isAggregated:
		err = l.addScopes(items)
	case items.Exists():
		err = l.addItems(l.where.path, items)
	default:
		err = l.addItems(l.where.path, page.Get(cmp.Or(l.collection.Items, l.collection.Name)))
	}
	if dataIsMissing(page) && len(l.unreachable) == 0 {
		l.addUnreachable(l.where.location)
	}
	return err
}

// addUnreachable widens a location to everywhere for a list whose items' names have none.
func (l *listing) addUnreachable(locations ...string) {
	for _, location := range locations {
		if l.collection.Layout == catalog.ByProject {
			location = everywhere
		}
		l.unreachable = append(l.unreachable, strings.Clone(resource.LastSegment(location)))
	}
}

func dataIsMissing(holder value.Value) bool {
	return slices.Contains([]string{"UNREACHABLE", "PARTIAL_SUCCESS"}, holder.At("warning.code").Text())
}

// addScopes reads an aggregated list, which has the items by scope, such as "regions/R".
func (l *listing) addScopes(scopes value.Value) error {
	if scopes.IsSet() && scopes.Kind() != value.Object {
		return errShape
	}
	var err error
	for _, m := range scopes.Members() {
		if dataIsMissing(m.Value) {
			l.addUnreachable(m.Name)
		}
		err = cmp.Or(err, l.addItems("projects/"+l.read.Project+"/"+m.Name, m.Value.Get(l.collection.Name)))
	}
	return err
}

func (l *listing) addItems(path string, items value.Value) error {
	if items.IsSet() && items.Kind() != value.List {
		return errShape
	}
	for _, item := range items.Items() {
		parent := path
		start, isWildcard := strings.CutSuffix(path, "/locations/-")
		if isWildcard {
			parent = start + "/locations/" + locationOf(item)
		}
		name := parent + "/" + l.collection.Name + "/" + l.collection.NameOf(item)
		if !l.collection.Holds(name) {
			return fmt.Errorf("the answer has an item whose name or location cannot be read: %s", name)
		}
		asset := catalog.Asset{Type: l.collection.AssetType, Name: name, Data: item}
		o, isOurs := l.read.Catalog.Object(asset)
		if isOurs && o.ID.Type.Source.Collection == l.collection {
			asset.Type = o.ID.Type.AssetType()
		}
		l.assets = append(l.assets, asset)
	}
	return nil
}

func locationOf(item value.Value) string {
	inName := resource.Location(item.Get("name").Text())
	if inName != resource.Global {
		return inName
	}
	return cmp.Or(item.Get("location").Text(), item.Get("zone").Text())
}
