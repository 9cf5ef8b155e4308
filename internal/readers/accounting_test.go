package readers

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// discovery names each type's API object in the discovery documents that google.golang.org/api ships.
var discovery = map[resource.Type][2]string{
	resource.Function:      {"cloudfunctions/v1/cloudfunctions-api.json", "CloudFunction"},
	resource.Function2:     {"cloudfunctions/v2/cloudfunctions-api.json", "Function"},
	resource.Cluster:       {"container/v1/container-api.json", "Cluster"},
	resource.NodePool:      {"container/v1/container-api.json", "NodePool"},
	resource.Router:        {"compute/v1/compute-api.json", "Router"},
	resource.NAT:           {"compute/v1/compute-api.json", "RouterNat"},
	resource.Backend:       {"compute/v1/compute-api.json", "BackendService"},
	resource.RegionBackend: {"compute/v1/compute-api.json", "BackendService"},
}

// attachedFields stands in for the document that the module lacks. They are the fields of
// AttachedCluster in the google.cloud.gkemulticloud.v1 protocol buffers.
var attachedFields = []string{
	"annotations", "authorization.adminGroups", "authorization.adminUsers", "binaryAuthorization.evaluationMode", "description",
	"distribution", "fleet.project", "loggingConfig.componentConfig.enableComponents", "monitoringConfig.managedPrometheusConfig.enabled",
	"oidcConfig.issuerUrl", "oidcConfig.jwks", "platformVersion", "proxyConfig.kubernetesSecret.name",
	"proxyConfig.kubernetesSecret.namespace", "securityPostureConfig.vulnerabilityMode",
}

func apiObject(t *testing.T, resourceType resource.Type) (object, definitions value.Value) {
	t.Helper()
	if resourceType == resource.AttachedCluster {
		for _, path := range attachedFields {
			object = object.With("properties."+strings.ReplaceAll(path, ".", ".properties."), value.NewObject())
		}
		return object, value.Value{}
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), discovery[resourceType][0]))
	if err != nil {
		t.Fatal(err)
	}
	definitions = value.MustParse(string(content)).Get("schemas")
	return definitions.Get(discovery[resourceType][1]), definitions
}

// follow returns the definition of the field at an API path, through lists, maps and references.
func follow(definitions, object, root value.Value, path string) value.Value {
	switch {
	case path == ".":
		return object
	case path == mapKey || path == nodeCount: // readers add these themselves
		return value.NewObject()
	case path[0] == '/':
		object, path = root, path[1:]
	}
	for name := range strings.SplitSeq(path, ".") {
		object = object.At("properties." + name)
		for _, wrapper := range []string{"items", "additionalProperties"} {
			if inner := object.Get(wrapper); inner.Get("$ref").Exists() {
				object = inner
			}
		}
		if reference := object.Get("$ref"); reference.Exists() {
			object = definitions.Get(reference.Text())
		}
	}
	return object
}

func TestEverySettableAttributeIsReadFromARealFieldOrNeverRead(t *testing.T) {
	attributes := 0
	for _, resourceType := range resource.Types() {
		top, definitions := apiObject(t, resourceType)
		var account func(steps []step, object, root value.Value, counted bool)
		account = func(steps []step, object, root value.Value, counted bool) {
			for _, s := range steps {
				if !s.Settable() {
					continue
				}
				if !s.IsBlock() && counted {
					attributes++
				}
				found := follow(definitions, object, root, s.from)
				switch {
				case s.never != "" || s.identity:
					s.Walk(func(f *schema.Field) bool {
						if !f.IsBlock() && counted {
							attributes++
						}
						return true
					})
				case !found.Exists() || s.keptWithout != "" && !follow(definitions, object, root, s.keptWithout).Exists():
					t.Errorf("%s.%s: the API has no field %s: map it, or list it as never read", resourceType, s.Path, s.from)
				case s.copyOf != "":
					account(s.inner, found, found, counted)
				case !s.IsBlock() && s.convert == nil && found.Get("properties").Kind() == value.Object:
					t.Errorf("%s.%s: %s is an object, so it needs a conversion", resourceType, s.Path, s.from)
				default:
					account(s.inner, found, root, counted)
				}
			}
		}
		account(planFor(resourceType, func(string) bool { return true }), top, top, true)
		account(planFor(resourceType, func(string) bool { return false }), top, top, false)
	}
	if want := 1057; attributes != want {
		t.Errorf("accounted for %d attributes, want %d; if the provider changed, so must the docs", attributes, want)
	}
}

func TestTablesNameOnlyAttributesThatExist(t *testing.T) {
	used := map[string]bool{}
	for _, resourceType := range resource.Types() {
		r := registered[resourceType]
		paths := slices.Collect(maps.Keys(r.fields))
		for _, v := range r.variants {
			paths = append(slices.AppendSeq(paths, maps.Keys(v.fields)), v.before)
		}
		for _, path := range paths { // a family's types may share a table
			key := resourceType.Info().Family + ": " + path
			used[key] = used[key] || schema.Of(resourceType).Has(path)
		}
	}
	for path, found := range used {
		if !found {
			t.Errorf("%s is in no schema", path)
		}
	}
}
