package schema

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
)

func TestEveryEmbeddedSchemaIsInOrder(t *testing.T) {
	files, err := fs.Glob(data, "data/*/*.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d schemas: %v", len(files), err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(path.Base(file), ".json")
		root := providerOf(path.Base(path.Dir(file))).Schema(name)
		if root.Name != name || Of(name) == nil {
			t.Errorf("%s is of %s, or the newest release lacks it", file, root.Name)
		}
		root.Walk(func(field *Field) bool {
			if root.Find(field.Path) != field {
				t.Errorf("%s: %s cannot be found", file, field.Path)
			}
			if field.Default.Exists() && !field.Accepts(field.Default) {
				t.Errorf("%s: %s refuses its own default", file, field.Path)
			}
			return true
		})
	}
}

// These are read from the provider's source. Each is a fact that a probe can easily miss.
func TestProbedFacts(t *testing.T) {
	forcesNew := func(f *Field) bool { return f.ForceNew }
	for _, test := range []struct {
		release, resourceType, path string
		holds                       func(*Field) bool
	}{
		{"4.84.0", pool, "node_config.guest_accelerator", forcesNew},
		{"7.33.0", pool, "node_config.sole_tenant_config.node_affinity.key", forcesNew},
		{"7.33.0", "google_container_cluster", "private_cluster_config", func(f *Field) bool { return f.Computed }},
		{"7.33.0", "google_sql_database_instance", "root_password_wo", func(f *Field) bool { return f.WriteOnly }},
		{"7.33.0", "google_storage_bucket_iam_member", "condition.title", forcesNew},
		{"7.33.0", "google_compute_backend_service", "log_config.sample_rate", func(f *Field) bool {
			return value.Equal(f.Default, value.NewInt(1))
		}},
		{"7.33.0", "google_compute_backend_service", "log_config", func(f *Field) bool {
			return slices.Equal(f.OneOf[0], []string{"log_config.enable", "log_config.sample_rate"})
		}},
		{"7.33.0", "google_compute_backend_service", "health_checks", func(f *Field) bool {
			return f.MinItems == 1 && f.MaxItems == 1 && f.RefusesEmpty
		}},
	} {
		if !test.holds(providerOf(test.release).Schema(test.resourceType).Find(test.path)) {
			t.Errorf("%s.%s in %s is wrong", test.resourceType, test.path, test.release)
		}
	}
}

func TestATypeThatIsNotEmbeddedHasNoSchema(t *testing.T) {
	if Of("google_nothing") != nil || Of("../7.33.0/"+pool) != nil {
		t.Error("got a schema")
	}
}

func TestItemsOfEachShape(t *testing.T) {
	for shape, stored := range map[Shape]string{List: `[{"a":1}]`, Object: `{"a":1}`, Map: `{"k":{"a":1}}`} {
		block := &Field{Element: Block, Shape: shape}
		items := block.Items(value.MustParse(stored))
		if len(items) != 1 || items[0].Get("a").Text() != "1" || len(block.Items(value.NewNull())) > 0 {
			t.Errorf("%s: got %v", shape, items)
		}
	}
}
