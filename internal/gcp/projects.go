package gcp

import (
	"context"
	"errors"
	"net/url"
	"sync"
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

// Remember spares later lookups of a project.
func (c *Client) Remember(project Project) {
	known := func() (Project, error) { return project, nil }
	c.projects.Store(project.ID, known)
	c.projects.Store(project.Number, known)
}
