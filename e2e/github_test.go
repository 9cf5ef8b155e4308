//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

const (
	githubToken = "made-up-token"
	actionsBot  = "github-actions[bot]"
	// apiRoot is where GitHub Enterprise Server has its API.
	apiRoot     = "/api/v3"
	longestBody = 65536
)

// post is an issue, a pull request, or a comment on pull request 12.
type post struct {
	ID     int    `json:"id"`
	Number int    `json:"number,omitzero"`
	Title  string `json:"title,omitzero"`
	Body   string `json:"body,omitzero"`
	State  string `json:"state,omitzero"`
	User   struct {
		Login string `json:"login"`
	} `json:"user"`
	PullRequest *struct{} `json:"pull_request,omitzero"`
}

// fakeGitHub stands in for the REST API's issues and comments.
type fakeGitHub struct {
	*httptest.Server
	lock             sync.Mutex
	issues, comments []*post
	requests         []string
	// faults answer in the API's place, by method.
	faults map[string]http.HandlerFunc
}

func startGitHub(t *testing.T) *fakeGitHub {
	g := &fakeGitHub{faults: map[string]http.HandlerFunc{}}
	routes := http.NewServeMux()
	route := func(method, path string, handler http.HandlerFunc) {
		routes.HandleFunc(method+" "+apiRoot+"/repos/shop/infra/issues"+path, handler)
	}
	route("GET", "", func(w http.ResponseWriter, r *http.Request) {
		isLeftOut := func(p *post) bool { return p.State != r.FormValue("state") }
		g.page(w, r, slices.DeleteFunc(slices.Clone(g.issues), isLeftOut))
	})
	route("POST", "", func(w http.ResponseWriter, r *http.Request) { edit(w, r, g.addIssue(actionsBot, "")) })
	route("PATCH", "/{n}", func(w http.ResponseWriter, r *http.Request) {
		edit(w, r, g.issues[must(strconv.Atoi(r.PathValue("n")))-1])
	})
	route("GET", "/12/comments", func(w http.ResponseWriter, r *http.Request) { g.page(w, r, g.comments) })
	route("POST", "/12/comments", func(w http.ResponseWriter, r *http.Request) {
		edit(w, r, g.addComment(actionsBot, ""))
	})
	route("PATCH", "/comments/{id}", func(w http.ResponseWriter, r *http.Request) {
		edit(w, r, g.comments[must(strconv.Atoi(r.PathValue("id")))-firstID])
	})
	g.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.lock.Lock()
		defer g.lock.Unlock()
		g.requests = append(g.requests, r.Method)
		switch {
		case r.Header.Get("Authorization") != "Bearer "+githubToken:
			refuse(http.StatusUnauthorized, "Bad credentials")(w, r)
		case g.faults[r.Method] != nil:
			g.faults[r.Method](w, r)
		default:
			routes.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(g.Close)
	return g
}

// firstID is too large for 32 bits, as GitHub's ids are.
const firstID = 5_000_000_000

func (g *fakeGitHub) addComment(author, body string) *post {
	p := &post{ID: firstID + len(g.comments), Body: body}
	p.User.Login = author
	g.comments = append(g.comments, p)
	return p
}

func (g *fakeGitHub) addIssue(author, body string) *post {
	p := &post{ID: firstID + len(g.issues), Number: len(g.issues) + 1, Body: body, State: "open"}
	p.User.Login = author
	g.issues = append(g.issues, p)
	return p
}

// page gives two posts, whatever per_page says, and links to the rest.
func (g *fakeGitHub) page(w http.ResponseWriter, r *http.Request, posts []*post) {
	start, _ := strconv.Atoi(r.FormValue("after"))
	end := min(start+2, len(posts))
	link := func(after int, relation string) string {
		query := r.URL.Query()
		query.Set("after", strconv.Itoa(after))
		return fmt.Sprintf("<%s%s?%s>; rel=%q", g.URL, r.URL.Path, query.Encode(), relation)
	}
	var links []string
	if start > 0 {
		links = append(links, link(start-2, "prev"))
	}
	if end < len(posts) {
		links = append(links, link(end, "next"))
	}
	w.Header().Set("Link", strings.Join(append(links, link(0, "first")), ", "))
	check(json.NewEncoder(w).Encode(append([]*post{}, posts[start:end]...)))
}

func edit(w http.ResponseWriter, r *http.Request, p *post) {
	edited := *p
	err := json.NewDecoder(r.Body).Decode(&edited)
	if err != nil || utf8.RuneCountInString(edited.Body) > longestBody || edited.Number > 0 && edited.Title == "" {
		refuse(http.StatusUnprocessableEntity, "Validation Failed")(w, r)
		return
	}
	*p = edited
	check(json.NewEncoder(w).Encode(p))
}

func refuse(status int, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"message": %q}`, message)
	}
}
