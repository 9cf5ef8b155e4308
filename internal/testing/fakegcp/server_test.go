package fakegcp_test

import (
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
	"driftscan/internal/readers"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/testing/fixture"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

var conditional = value.MustParse(`{"bindings": [
	{"role": "roles/viewer", "members": ["user:ada@example.com"], "condition": {"title": "t", "expression": "true"}}]}`)

// start sets the variables that send a client to the server.
func start(t *testing.T, cloud fakegcp.Cloud) *fakegcp.Server {
	server := fakegcp.Start(cloud)
	t.Cleanup(server.Close)
	for name, setting := range server.Env() {
		t.Setenv(name, setting)
	}
	return server
}

func readAll(t *testing.T, project string, types []*catalog.Type) *readers.Contents {
	client := gcp.NewClient(gcp.Config{Env: os.Getenv, Transport: gcp.NewTransport(4)})
	request := readers.Request{Project: project, Types: types}
	inventory := readers.Live{Client: client, Catalog: services.All()}.Read(t.Context(), request)
	return readers.Unpack(services.All(), inventory, request)
}

func TestEveryTypeAndItsPolicyIsServedWhereItsReaderAsks(t *testing.T) {
	for _, resourceType := range fixture.Types(services.All()) {
		t.Run(resourceType.Name, func(t *testing.T) {
			f, err := fixture.Load(resourceType)
			if err != nil {
				t.Fatal(err)
			}
			assets, types := f.Assets(), []*catalog.Type{resourceType}
			for i := range assets {
				assets[i].Policy = conditional
			}
			if resourceType.Grants() != nil {
				types = append(types, resourceType.Grants())
			}
			start(t, fakegcp.Cloud{Assets: assets, PageSize: 2})
			contents := readAll(t, resource.Project(f.Objects[0].Name), types)
			if len(contents.Failures) > 0 {
				t.Fatalf("the read has gaps: %v", contents.Failures)
			}
			for _, o := range f.Objects {
				id, _ := resourceType.ParseID(o.Name)
				if !slices.ContainsFunc(contents.Objects, func(read catalog.Object) bool { return read.ID == id }) {
					t.Errorf("%s was not read", o.Name)
				}
				isItsGrant := func(read catalog.Object) bool {
					return read.ID.ParentID() == id && read.Data.At("condition.title").Text() == "t"
				}
				if resourceType.Grants() != nil && !slices.ContainsFunc(contents.Objects, isItsGrant) {
					t.Errorf("the grant on %s was not read with its condition", o.Name)
				}
			}
		})
	}
}

func TestPolicies(t *testing.T) {
	assets, err := fakegcp.ParseAssets([]byte(`[{
		"name": "//cloudresourcemanager.googleapis.com/projects/p",
		"asset_type": "cloudresourcemanager.googleapis.com/Project",
		"iam_policy": ` + conditional.String() + `}]`))
	if err != nil {
		t.Fatal(err)
	}
	server := start(t, fakegcp.Cloud{Assets: assets})
	const (
		policy    = "/cloudresourcemanager/v1/projects/p:getIamPolicy"
		inventory = "/cloudasset/v1/projects/p/assets?assetTypes=cloudresourcemanager.googleapis.com/Project"
	)
	for _, test := range []struct{ method, path, body, has, lacks string }{
		{"POST", policy, `{"options": {"requestedPolicyVersion": 3}}`, `"condition"`, "withcond"},
		{"POST", policy, `{}`, "roles/viewer_withcond_", `"condition"`},
		{"GET", policy, "", "notFound", "bindings"},
		{"POST", "/cloudresourcemanager/v1/projects/other:getIamPolicy", `{}`, "etag", "bindings"},
		{"POST", "/cloudresourcemanager/v1/projects/p:setIamPolicy", `{}`, "only reads", "bindings"},
		{"GET", inventory + "&contentType=IAM_POLICY", "", `"condition"`, `"resource"`},
		{"GET", inventory + "&contentType=RESOURCE", "", "projectId", "bindings"},
	} {
		answer := ask(t, test.method, server.URL+test.path, test.body)
		if !strings.Contains(answer, test.has) || strings.Contains(answer, test.lacks) {
			t.Errorf("%+v: the answer is %s", test, answer)
		}
	}
}

func ask(t *testing.T, method, address, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+fakegcp.Token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(answer)
}
