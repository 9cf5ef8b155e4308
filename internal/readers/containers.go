package readers

import (
	"context"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/iam"
)

// AncestorsField is the field of a container's object that has the folders and the organization above it.
const AncestorsField = "@ancestors"

// readContainer makes an asset of the container itself, which holds a policy. Only a project is looked up.
func (r *read) readContainer(ctx context.Context, j *job) outcome {
	asset := catalog.Asset{Type: j.AssetType, Name: resource.Name(r.Project)}
	asset.Data = value.NewObject().With("name", value.NewString(asset.Name))
	parent := r.Client.ParentOf(r.Project)
	if !resource.IsAboveProjects(r.Project) {
		project, err := r.Client.Project(ctx, r.Project)
		if err != nil {
			return outcome{regions: r.Regions, gaps: []Gap{r.failure(ctx, j, everywhere, err)}}
		}
		parent = project.Parent
		asset.Data = value.NewObject().
			With("projectId", value.NewString(project.ID)).
			With("projectNumber", value.NewString(project.Number))
	}
	var ancestors []value.Value
	for ; parent != "" && len(ancestors) < gcp.DeepestFolder; parent = r.Client.ParentOf(parent) {
		ancestors = append(ancestors, value.NewString(parent))
	}
	if len(ancestors) > 0 {
		asset.Data = asset.Data.With(AncestorsField, value.NewList(ancestors...))
	}
	return outcome{regions: r.Regions, assets: []catalog.Asset{asset}, answered: true}
}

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
	return r.asksFor(holder.Child(holder.Type.Grants(), ""))
}

// containers returns what a catalog.Object has under that name.
func (u *unpacking) containers() []string {
	names := []string{"projects/" + u.Number, u.Project}
	for _, o := range u.objects {
		collection := o.ID.Type.Source.Collection
		if collection == nil || collection.Layout != catalog.Itself {
			continue
		}
		names = append(names, "projects/"+o.Data.Get("projectNumber").Text())
		names = append(names, o.Data.Get(AncestorsField).Texts()...)
		if parent := o.Data.Get("parent"); parent.Kind() == value.Object {
			names = append(names, parent.Get("type").Text()+"s/"+parent.Get("id").Text())
		}
	}
	return names
}
