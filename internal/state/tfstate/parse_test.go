package tfstate

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/servicestest"
)

const (
	formatFour = `{"version": 4, "resources": [
		{"instances": [
			{"index_key": "eu", "attributes": {"id": "europe-west1/edge/out", "name": "out", "project": "p",
				"router": "https://h/projects/p/regions/europe-west1/routers/edge"},
			 "sensitive_attributes": [[{"type": "get_attr", "value": "rules"},
				{"type": "index", "value": {"value": 0}}, {"type": "get_attr", "value": "match"}]]},
			{"index_key": "eu", "deposed": "00a", "attributes_flat": {"id": "p/europe-west1/edge/old"}}],
		 "mode": "managed", "module": "module.net[0]", "name": "this", "type": "google_compute_router_nat"},
		{"mode": "data", "type": "google_compute_router", "name": "d", "instances": [{"attributes": {"id": "x"}}]},
		{"mode": "managed", "type": "google_container_node_pool", "name": "n", "instances": [
			{"attributes": {"name": "a", "project": "other",
				"cluster": "projects/p/locations/us-east1-b/clusters/c"}}]},
		{"mode": "managed", "type": "random_id", "name": "r", "instances": [
			{"attributes": {}}, {"attributes": {}}, {"deposed": "1"}]}]}`

	formatThree = `{"version": 3, "backend": {"type": "gcs"}, "modules": [{"path": ["root", "gke"], "resources": {
		"google_container_cluster.c.1": {"type": "google_container_cluster",
			"primary": {"id": "c", "tainted": true, "attributes": {
			"name": "c", "zone": "us-east1-b", "initial_node_count": "3", "enable_legacy_abac": "true",
			"resource_labels.%": "1", "resource_labels.a.b": "c",
			"node_pool.#": "2", "node_pool.10.name": "later", "node_pool.2.name": "sooner",
			"network_policy.#": "0", "network_policy.0.enabled": "true",
			"node_locations.#": "1", "node_locations.3391": "us-east1-c", "master_authorized_networks_config.#": "1"}}},
		"google_compute_backend_service.b": {"primary": {"id": "web",
			"attributes": {"self_link": "https://h/projects/p/global/backendServices/web"}},
			"deposed": [{"id": "old", "attributes": {"project": "p"}}]},
		"data.google_compute_router.d": {"primary": {"id": "d"}}}}]}`

	shownState = `{"format_version": "1.0", "values": {"root_module": {"child_modules": [{"address": "module.m",
		"resources": [
		{"address": "google_compute_router.r", "mode": "managed", "type": "google_compute_router",
		 "name": "r", "index": 0,
		 "values": {"id": "projects/p/regions/r1/routers/r", "description": null, "params": null,
			"bgp": [{"keepalive_interval": null}]},
		 "sensitive_values": {"bgp": [{"asn": true}], "params": []}}]}]}}}`
)

func mustParse(t *testing.T, content string) *State {
	t.Helper()
	state, err := Parse(servicestest.Catalog, "s", strings.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestAddressesAndIDsInEveryFormat(t *testing.T) {
	const nat = `module.net[0].google_compute_router_nat.this["eu"]`
	for content, want := range map[string][]string{
		formatFour: {
			nat + ` projects/p/regions/europe-west1/routers/edge/out [rules.match] false`,
			nat + ` projects/p/regions/europe-west1/routers/edge/old [] true`,
			`google_container_node_pool.n projects/p/locations/us-east1-b/clusters/c/nodePools/a [] false`,
		},
		formatThree: {
			`module.gke.google_container_cluster.c[1] projects//locations/us-east1-b/clusters/c [] false`,
			`module.gke.google_compute_backend_service.b projects/p/global/backendServices/web [] false`,
			`module.gke.google_compute_backend_service.b projects/p/global/backendServices/old [] true`,
		},
		shownState: {`module.m.google_compute_router.r[0] projects/p/regions/r1/routers/r [bgp.asn] false`},
	} {
		var got []string
		for _, i := range mustParse(t, content).Instances {
			got = append(got, fmt.Sprint(i.Address, " ", i.ID, " ", i.Sensitive, " ", i.Deposed))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	got := mustParse(t, formatFour).Unsupported
	other := Unsupported{Type: "random_id", Address: "random_id.r"}
	if !slices.Equal(got, []Unsupported{other, other}) {
		t.Errorf("unsupported: %v", got)
	}
}

func TestAttributes(t *testing.T) {
	for content, want := range map[string]string{
		formatThree: `{"enable_legacy_abac":true,"initial_node_count":3,` +
			`"master_authorized_networks_config":[{}],"name":"c","network_policy":[],` +
			`"node_locations":["us-east1-c"],"node_pool":[{"name":"sooner"},{"name":"later"}],` +
			`"resource_labels":{"a.b":"c"},"zone":"us-east1-b"}`,
		// A null block and a null default may be an older provider's; a null description is known.
		shownState: `{"id":"projects/p/regions/r1/routers/r","description":null,"bgp":[{}]}`,
	} {
		got, err := mustParse(t, content).Instances[0].Attributes()
		if err != nil || got.String() != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}

// wrongFiles has what each error must say. None may repeat "hush", which stands for a secret.
var wrongFiles = map[string]string{
	" \n":                          "it is empty",
	`resource "a" "b" {}`:          "Terraform code",
	"PK\x03\x04":                   "saved plan",
	"<html>":                       "web page",
	"[command]/bin/terraform pull": "terraform_wrapper",
	`{"format_version": "1.2", "planned_values": {}, "prior_state": {}}`:           "it is a plan",
	`{"format_version": "1.0", "summary": {}, "resources": []}`:                    "not a Terraform state",
	`{"encryption_version": "v0", "encrypted_data": "", "serial": 1}`:              "tofu state pull",
	`{"version": 3, "backend": {}, "modules": [{"resources": {}}]}`:                "pointer",
	`{"version": 5, "resources": {"new": "shape"}}`:                                "format 5",
	`{"version": 4, "resources": [{"mode": "x", "type": "t", "instances": [{}]}]}`: "mode that is not known",
	`{"version": 4}`: "not a Terraform state",
	`{"version": 4, "resources": [{"type": "hush`:                                         "cut short",
	`{"version": 4, "resources": [hush]}`:                                                 "not valid JSON at byte",
	`{"version": 4, "resources": []}{"version": 4}`:                                       "more follows",
	`{"version": 4, "resources": [{"instances": [{}]}]}`:                                  "has no type",
	`{"version": 4, "x": ` + strings.Repeat("[", 1<<20):                                   "nested",
	`{"version": 4, "resources": [{"type": "google_compute_router", "instances": [{}]}]}`: "no attributes that name it",
}

func TestWrongFilesAreRefusedByCause(t *testing.T) {
	for content, want := range wrongFiles {
		_, err := Parse(servicestest.Catalog, "s", strings.NewReader(content))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%.60q: got %v, want %q", content, err, want)
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestAnEndlessValueIsRefused(t *testing.T) {
	content := io.MultiReader(strings.NewReader(`{"version": 4, "outputs": "`), endless('a'))
	_, err := Parse(servicestest.Catalog, "s", content)
	if err == nil || !strings.Contains(err.Error(), fmt.Sprintf("limit of %d MiB", value.MaxChunk>>20)) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, content := range []string{formatFour, formatThree, shownState} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		state, err := Parse(servicestest.Catalog, "s", strings.NewReader(content))
		if err != nil {
			return
		}
		for _, instance := range state.Instances {
			attributes, err := instance.Attributes()
			if err == nil && attributes.Kind() != value.Object || instance.ID.Name == "" {
				t.Errorf("%s has attributes %s", instance.ID, attributes)
			}
		}
	})
}
