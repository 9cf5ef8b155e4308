package gcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
)

// ProjectLookupPermission is what matching a project's number to its id needs.
const ProjectLookupPermission = "resourcemanager.projects.get"

// Project has both names of a project. APIs use either.
type Project struct {
	ID, Number string
	// Parent is folders/NUMBER, organizations/NUMBER or "".
	Parent string
}

// ErrProjectDeleted is the error for a project that has been shut down.
var ErrProjectDeleted = errors.New("the project is deleted")

// Project looks a project up by its id or number, once.
func (c *Client) Project(ctx context.Context, name string) (Project, error) {
	lookUp, _ := c.projects.LoadOrStore(name, sync.OnceValues(func() (Project, error) {
		return c.lookUpProject(ctx, name)
	}))
	return lookUp.(func() (Project, error))()
}

func (c *Client) lookUpProject(ctx context.Context, name string) (Project, error) {
	found, err := c.Get(ctx, Call{
		Service: ResourceManager, Project: name, Path: "projects/" + url.PathEscape(name),
		Field: "projectId", Permission: ProjectLookupPermission,
	})
	project := Project{ID: found.Get("projectId").Text(), Number: found.Get("projectNumber").Text()}
	if parent := found.Get("parent"); parent.Get("id").IsSet() {
		project.Parent = parent.Get("type").Text() + "s/" + parent.Get("id").Text()
	}
	switch {
	case err != nil:
		return project, err
	case project.ID == "" || project.Number == "":
		return project, errors.New("the answer lacks the project's id or number")
	case isDeleted(found.Get("lifecycleState")):
		const advice = "%w: leave it out, or run `gcloud projects undelete %s`"
		return project, fmt.Errorf(advice, ErrProjectDeleted, project.ID)
	default:
		return project, nil
	}
}

func isDeleted(state value.Value) bool { return strings.HasPrefix(state.Text(), "DELETE_") }

// remember spares later lookups of a project.
func (c *Client) remember(project Project) {
	known := func() (Project, error) { return project, nil }
	c.projects.Store(project.ID, known)
	c.projects.Store(project.Number, known)
}

// ProjectsUnder returns the ids of the active projects at any depth below a folder or an
// organization, such as "folders/123".
// A part that cannot be listed is an error, and the rest is still returned.
func (c *Client) ProjectsUnder(ctx context.Context, parent string) ([]string, []error) {
	return c.projectsUnder(ctx, parent, 0)
}

// DeepestFolder bounds a walk through folders. Google allows 10 levels.
const DeepestFolder = 32

// ParentOf returns what holds a folder that ProjectsUnder has come across, or "".
func (c *Client) ParentOf(folder string) string {
	found, _ := c.parents.Load(folder)
	parent, _ := found.(string)
	return parent
}

// Folders returns those that ProjectsUnder has come across, sorted.
func (c *Client) Folders() []string {
	var folders []string
	for name := range c.parents.Range {
		folders = append(folders, name.(string))
	}
	slices.Sort(folders)
	return folders
}

func (c *Client) projectsUnder(ctx context.Context, parent string, depth int) (ids []string, problems []error) {
	if depth > DeepestFolder {
		return nil, []error{fmt.Errorf("listing the folders in %s: they contain each other", parent)}
	}
	type listing struct {
		ids      []string
		problems []error
	}
	var projects, folders []value.Value
	var projectsErr, foldersErr error
	var both parallel.Group
	both.Go(func() { projects, projectsErr = c.activeChildren(ctx, "projects", parent) })
	both.Go(func() { folders, foldersErr = c.activeChildren(ctx, "folders", parent) })
	both.Wait()
	for _, project := range projects {
		id := project.Get("projectId").Clone().Text()
		number := strings.TrimPrefix(project.Get("name").Clone().Text(), "projects/")
		c.remember(Project{ID: id, Number: number, Parent: parent})
		ids = append(ids, id)
	}
	problems = slices.DeleteFunc([]error{projectsErr, foldersErr}, func(err error) bool { return err == nil })
	listings := parallel.Map(folders, c.config.Concurrency, func(folder value.Value) (found listing) {
		name := folder.Get("name").Clone().Text()
		c.parents.Store(name, parent)
		found.ids, found.problems = c.projectsUnder(ctx, name, depth+1)
		return found
	})
	for _, below := range listings {
		ids, problems = append(ids, below.ids...), append(problems, below.problems...)
	}
	return ids, problems
}

func (c *Client) activeChildren(ctx context.Context, collection, parent string) ([]value.Value, error) {
	var children []value.Value
	call := Call{
		Service: ResourceManagerV3, Path: collection, Query: url.Values{"parent": {parent}},
		Permission: "resourcemanager." + collection + ".list",
	}
	err := c.Pages(ctx, call, func(page value.Value) error {
		for _, child := range page.Get(collection).Items() {
			if !isDeleted(child.Get("state")) {
				children = append(children, child)
			}
		}
		return nil
	})
	if err != nil && !IsBadCredentials(err) {
		err = fmt.Errorf("listing the %s in %s, %s: %w", collection, parent, ResourceManagerV3.Name, err)
	}
	return children, err
}
