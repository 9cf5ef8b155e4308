package backend

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
)

// listedWorkspaces are the pages of an organization's list. The server's search matches anywhere in a name.
var listedWorkspaces = map[string]string{
	"1": `{"meta": {"pagination": {"next-page": 2}}, "data": [
		{"attributes": {"name": "net-dev", "resource-count": 3}},
		{"attributes": {"name": "old-net-dev", "resource-count": 3}},
		{"attributes": {"name": "net-unused", "resource-count": 0}}]}`,
	"2": `{"meta": {"pagination": {"next-page": null}}, "data": [{"attributes": {"name": "net-prod"}}]}`,
}

func TestHostedWorkspacesAreListed(t *testing.T) {
	const byPrefix = `{"prefix": "net-"}`
	for name, c := range map[string]struct {
		workspaces, secondPage, wantSearch, wantErr string
		want                                        []string
	}{
		"by prefix": {workspaces: byPrefix, wantSearch: "net-|", want: []string{"net-dev", "net-prod"}},
		"by tags": {
			workspaces: `{"tags": ["a", "b"]}`, wantSearch: "|a,b",
			want: []string{"net-dev", "old-net-dev", "net-prod"},
		},
		"by name":           {workspaces: `{"name": "net-prod"}`, want: []string{"net-prod"}},
		"by a map of tags":  {workspaces: `{"tags": {"team": "a"}}`, wantErr: "name their states with --state"},
		"a gateway's page":  {workspaces: byPrefix, secondPage: `{"status": "ok"}`, wantErr: "the states of net"},
		"one, and not many": {workspaces: byPrefix, secondPage: `{"data": {"id": "x"}}`, wantErr: "the states of net"},
	} {
		t.Run(name, func(t *testing.T) {
			search := ""
			server := serve(t, func(w http.ResponseWriter, r *http.Request) {
				query := r.URL.Query()
				switch last := path.Base(r.URL.Path); {
				case last == "workspaces" && query.Get("page[number]") == "1":
					search = query.Get("search[name]") + "|" + query.Get("search[tags]")
					fmt.Fprint(w, listedWorkspaces["1"])
				case last == "workspaces":
					fmt.Fprint(w, cmp.Or(c.secondPage, listedWorkspaces["2"]))
				case last == "state":
					fmt.Fprint(w, emptyState)
				default: // a workspace, or its current version
					fmt.Fprint(w, `{"data": {"id": "x", "attributes": {"hosted-state-download-url": "/state"}}}`)
				}
			})
			l := loaderWith(map[string]string{"TFE_ADDRESS": server.URL, "TFE_TOKEN": "t"}, io.Discard)
			arguments := value.MustParse(`{"organization": "acme", "workspaces": ` + c.workspaces + `}`)
			home := Home{Folder: "net", kind: "remote", arguments: arguments, getenv: l.Env}
			held := l.LoadHomes(t.Context(), []Home{home})[0]
			if c.wantErr != "" {
				if !strings.Contains(fmt.Sprint(held.Unreadable), c.wantErr) {
					t.Errorf("the errors are %v", held.Unreadable)
				}
				return
			}
			var got []string
			for _, state := range held.States {
				got = append(got, strings.TrimPrefix(state.Source, "tfc://acme/"))
			}
			if !slices.Equal(got, c.want) || search != c.wantSearch || len(held.Unreadable) > 0 {
				t.Errorf("searched for %q, and got %v, %v", search, got, held.Unreadable)
			}
		})
	}
}
