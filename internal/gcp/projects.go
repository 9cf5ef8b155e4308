package gcp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"driftscan/internal/parallel"
	"driftscan/internal/value"
)

// Project has both names of a project. APIs use either.
type Project struct{ ID, Number string }

// Project looks a project up by its id or number, once.
func (c *Client) Project(ctx context.Context, name string) (Project, error) {
	lookUp, _ := c.projects.LoadOrStore(name, sync.OnceValues(func() (Project, error) {
		found, err := c.Get(ctx, Call{
			Service: ResourceManager, Project: name, Path: "projects/" + url.PathEscape(name), Permission: "resourcemanager.projects.get",
		})
		project := Project{ID: found.Get("projectId").Text(), Number: found.Get("projectNumber").Text()}
		if err == nil && (project.ID == "" || project.Number == "") {
			err = errors.New("the answer lacks the project's id or number")
		}
		return project, err
	}))
	return lookUp.(func() (Project, error))()
}

// remember spares later lookups of a project.
func (c *Client) remember(project Project) {
	known := func() (Project, error) { return project, nil }
	c.projects.Store(project.ID, known)
	c.projects.Store(project.Number, known)
}

// ProjectsUnder returns the ids of the active projects at any depth below a folder or an
// organization, such as "folders/123". A part that cannot be listed is an error, and the rest is still returned.
func (c *Client) ProjectsUnder(ctx context.Context, parent string) ([]string, []error) {
	return c.projectsUnder(ctx, parent, 0)
}

func (c *Client) projectsUnder(ctx context.Context, parent string, depth int) (ids []string, problems []error) {
	const deepest = 32 // Google allows 10
	if depth > deepest {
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
		ids = append(ids, project.Get("projectId").Clone().Text())
		c.remember(Project{ID: ids[len(ids)-1], Number: strings.TrimPrefix(project.Get("name").Clone().Text(), "projects/")})
	}
	problems = slices.DeleteFunc([]error{projectsErr, foldersErr}, func(err error) bool { return err == nil })
	for _, below := range parallel.Map(folders, c.config.Concurrency, func(folder value.Value) (found listing) {
		found.ids, found.problems = c.projectsUnder(ctx, folder.Get("name").Text(), depth+1)
		return found
	}) {
		ids, problems = append(ids, below.ids...), append(problems, below.problems...)
	}
	return ids, problems
}

func (c *Client) activeChildren(ctx context.Context, collection, parent string) ([]value.Value, error) {
	var children []value.Value
	err := c.Pages(ctx, Call{
		Service: ResourceManagerV3, Path: collection, Query: url.Values{"parent": {parent}}, Permission: "resourcemanager." + collection + ".list",
	}, func(page value.Value) error {
		children = append(children, page.Get(collection).Filter(func(child value.Value) bool { return child.Get("state").Text() != "DELETE_REQUESTED" }).Items()...)
		return nil
	})
	if _, everywhere := errors.AsType[*CredentialsError](err); err != nil && !everywhere {
		err = fmt.Errorf("listing the %s in %s, %s: %w", collection, parent, ResourceManagerV3.Name, err)
	}
	return children, err
}
