package readers

import (
	"context"
	"slices"

	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/iam"
)

// addNumber looks up the project's number if a policy names one of Google's agents, since only the number tells
// the project's own agents from a stranger's.
func (r *read) addNumber(ctx context.Context, inventory *Inventory) {
	for _, asset := range inventory.Assets {
		if !iam.NamesAgent(asset.Policy) {
			continue
		}
		holder, isOurs := r.Catalog.Object(asset)
		if !isOurs || !r.wantsUnclaimedGrants(holder.ID) {
			continue
		}
		project, err := r.Client.Project(ctx, r.Project)
		if err == nil {
			inventory.Number = project.Number
			return
		}
		inventory.Gaps = append(inventory.Gaps, Gap{
			Types:  []string{holder.ID.Type.Grants().Name},
			Parent: holder.ID.Name,
			API:    gcp.ResourceManager.Name,
			Cause:  "looking up the project's number, by which its service agents are known: " + err.Error(),
		})
	}
}

func (r Request) wantsUnclaimedGrants(holder catalog.ID) bool {
	all := holder.Child(holder.Type.Grants(), "")
	return r.Covers(all) && (!r.OnlyExpected || slices.Contains(r.Expected, all))
}

// containers returns what a catalog.Object has under that name.
func (u *unpacking) containers() []string {
	names := []string{"projects/" + u.Number}
	for _, o := range u.objects {
		collection := o.ID.Type.Source.Collection
		if collection == nil || collection.Layout != catalog.Itself {
			continue
		}
		names = append(names, "projects/"+o.Data.Get("projectNumber").Text())
		if parent := o.Data.Get("parent"); parent.IsSet() {
			names = append(names, parent.Get("type").Text()+"s/"+parent.Get("id").Text())
		}
	}
	return names
}
