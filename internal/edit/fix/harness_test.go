package fix_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/command/run"
	"driftscan/internal/edit/fix"
	"driftscan/internal/live/flatten"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

type files map[string]string

// deployed is a resource of a test's state. before is its API object as it was applied, and now what differs since.
// One with only a type for its address is in no state.
type deployed struct{ address, before, now string }

// deleted is what is now true of a resource that is gone.
const deleted = `{"name": ""}`

// stack is a model-written root module, with its state and its cloud.
type stack struct {
	files     files
	resources []deployed
	options   run.FixOptions
	// inState and inExport have a resource that no API object of its own stands for.
	inState, inExport string
	// version is that of the Terraform which wrote the state.
	version string
	// prepare, if there is one, runs once the files are written.
	prepare func(folder string) error
}

func write(t *testing.T, all files) {
	t.Helper()
	for name, text := range all {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// stored fills in what the API omits, as the provider does.
func stored(block *schema.Field, item value.Value) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		if field.IsBlock() {
			v = v.Map(func(inner value.Value) value.Value { return stored(field, inner) })
		} else if !v.IsSet() {
			v = field.Zero()
		}
		members = append(members, value.Member{Name: field.Name, Value: v})
	}
	return value.NewObject(members...)
}

// entries returns the resource's entry in a state, and its line in an export.
func (d deployed) entries() (inState, inExport string) {
	module, rest, _ := strings.Cut(d.address, "google_")
	block, key, _ := strings.Cut("google_"+rest, "[")
	typeName, label, _ := strings.Cut(block, ".")
	before := value.MustParse(d.before)
	id := catalog.ID{Type: services.All().Find(typeName), Container: "shop-prod", Location: "us-east1"}
	id.Name = before.Get("name").Text()
	attributes := stored(id.Type.Schema(), flatten.Object(catalog.Object{ID: id, Data: before}, flatten.Newest))
	for _, argument := range append(id.Arguments(), catalog.Argument{Name: "id", Value: id.Path()}) {
		attributes = attributes.With(argument.Name, value.NewString(argument.Value))
	}
	live := before
	for _, member := range value.MustParse(cmp.Or(d.now, "{}")).Members() {
		live = live.With(member.Name, member.Value)
	}
	const resource = `{"module": %q, "mode": "managed", "type": %q, "name": %q,
		"instances": [{"index_key": %s, "attributes": %s}]}`
	key = cmp.Or(strings.TrimSuffix(key, "]"), "null")
	service, _, _ := strings.Cut(id.Type.AssetType(), "/")
	const asset = `{"name": "//%s/%s", "asset_type": %q, "resource": {"data": %s}}` + "\n"
	return fmt.Sprintf(resource, strings.TrimSuffix(module, "."), typeName, label, key, attributes),
		fmt.Sprintf(asset, service, id.Path(), id.Type.AssetType(), live)
}

// fix writes the stack into a new working folder, and fixes it there.
func (s stack) fix(t *testing.T) (*fix.Outcome, files) {
	t.Helper()
	folder := t.TempDir()
	t.Chdir(folder)
	var resources, assets []string
	for _, resource := range s.resources {
		inState, inExport := resource.entries()
		if strings.Contains(resource.address, ".") {
			resources = append(resources, inState)
		}
		if resource.now != deleted {
			assets = append(assets, inExport)
		}
	}
	if s.inState != "" {
		resources, assets = append(resources, s.inState), append(assets, s.inExport)
	}
	write(t, s.files)
	const state = `{"version": 4, "terraform_version": %q, "resources": [%s]}`
	write(t, files{
		"terraform.tfstate": fmt.Sprintf(state, cmp.Or(s.version, "1.9.0"), strings.Join(resources, ",")),
		"cloud.jsonl":       strings.Join(assets, ""),
	})
	if s.prepare != nil {
		if err := s.prepare(folder); err != nil {
			t.Fatal(err)
		}
	}
	outcome := s.plan(t)
	if err := textio.ReplaceAll(outcome.Files); err != nil {
		t.Fatal(err)
	}
	if again := s.plan(t); len(again.Files) > 0 || len(again.Left) != len(outcome.Left) {
		t.Errorf("a second run leaves %d, and changes:\n%s", len(again.Left), fix.Patch(again.Files))
	}
	after := files{}
	for _, name := range slices.Collect(maps.Keys(s.files)) {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		after[name] = string(text)
	}
	return outcome, after
}

// wantEdit checks that every change is kept, by one replacement in one file.
func (s stack) wantEdit(t *testing.T, file, old, edited string) {
	t.Helper()
	want := maps.Clone(s.files)
	if strings.Count(want[file], old) != 1 {
		t.Fatalf("%q is not in the file once", old)
	}
	want[file] = strings.Replace(want[file], old, edited, 1)
	outcome, got := s.fix(t)
	if !maps.Equal(got, want) {
		t.Errorf("the patch is:\n%s", fix.Patch(outcome.Files))
	}
	for _, left := range outcome.Left {
		t.Errorf("%s is left: %s", left.Path, left.Why)
	}
}

// wantLeft checks that no file changes, and that one change is left for a reason.
func (s stack) wantLeft(t *testing.T, reason string) {
	t.Helper()
	outcome, after := s.fix(t)
	if !maps.Equal(after, s.files) {
		t.Errorf("the patch is:\n%s", fix.Patch(outcome.Files))
	}
	if len(outcome.Left) != 1 {
		t.Fatalf("%d are left", len(outcome.Left))
	}
	if !strings.Contains(outcome.Left[0].Why, reason) {
		t.Errorf("it is left since %s", outcome.Left[0].Why)
	}
}

func (s stack) plan(t *testing.T) *fix.Outcome {
	t.Helper()
	options := s.options
	options.All, options.Snapshot, options.Concurrency = true, "cloud.jsonl", 1
	options.States, options.Configs = []string{"terraform.tfstate"}, append(options.Configs, ".")
	fixer, err := run.ScanToFix(t.Context(), run.Sealed(), options)
	if err != nil {
		t.Fatal(err)
	}
	fixed, err := fixer.Plan(t.Context(), nil)
	if err != nil || !fixer.IsComplete {
		t.Fatal(err, fixer.Errors)
	}
	return fixed.Outcome
}

func withVarFile(name string) run.FixOptions {
	return run.FixOptions{Assignments: []eval.Assignment{{File: name}}}
}

const serviceType = "google_compute_backend_service"

// service is a backend service's block.
func service(label, body string) string {
	return "resource \"" + serviceType + "\" \"" + label + "\" {\n" + body + "}\n"
}

// applied is a backend service's API object.
func applied(name, more string) string {
	const usual = `{"name": %q, "timeoutSec": 60, "loadBalancingScheme": "EXTERNAL",
		"connectionDraining": {"drainingTimeoutSec": 300}%s}`
	if more != "" {
		more = ", " + more
	}
	return fmt.Sprintf(usual, name, more)
}
