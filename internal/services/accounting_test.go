package services_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	_ "google.golang.org/api/googleapi" // keeps the module, whose discovery documents are read here

	"driftscan/internal/catalog"
	"driftscan/internal/flatten"
	"driftscan/internal/services/servicestest"
	"driftscan/internal/terraform/schema"
	"driftscan/internal/value"
)

// attachedFields stands in for the document that the module lacks. They are the fields of
// AttachedCluster in the google.cloud.gkemulticloud.v1 protocol buffers.
var attachedFields = []string{
	"annotations", "authorization.adminGroups", "authorization.adminUsers", "binaryAuthorization.evaluationMode", "description",
	"distribution", "fleet.project", "loggingConfig.componentConfig.enableComponents", "monitoringConfig.managedPrometheusConfig.enabled",
	"oidcConfig.issuerUrl", "oidcConfig.jwks", "platformVersion", "proxyConfig.kubernetesSecret.name",
	"proxyConfig.kubernetesSecret.namespace", "securityPostureConfig.vulnerabilityMode",
}

func apiObject(t *testing.T, resourceType *catalog.Type) (object, definitions value.Value) {
	t.Helper()
	if resourceType == servicestest.AttachedCluster {
		for _, path := range attachedFields {
			object = object.With("properties."+strings.ReplaceAll(path, ".", ".properties."), value.NewObject())
		}
		return object, value.Value{}
	}
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		t.Fatal(err)
	}
	folder := resourceType.Listed().Source.Collection.API.Discovery
	document := folder + "/" + strings.Split(folder, "/")[0] + "-api.json"
	content, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(module)), document))
	if err != nil {
		t.Fatal(err)
	}
	definitions = value.MustParse(string(content)).Get("schemas")
	return definitions.Get(resourceType.Source.Object), definitions
}

// follow returns the definition of the field at an API path, through lists, maps and references.
func follow(definitions, object, root value.Value, path string) value.Value {
	switch {
	case path == ".":
		return object
	case path[0] == '@': // readers add these themselves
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
	for _, resourceType := range servicestest.Catalog.Types() {
		top, definitions := apiObject(t, resourceType)
		var account func(steps []flatten.Step, object, root value.Value, counted bool)
		account = func(steps []flatten.Step, object, root value.Value, counted bool) {
			for _, s := range steps {
				if !s.Field.Settable() {
					continue
				}
				if !s.Field.IsBlock() && counted {
					attributes++
				}
				found := follow(definitions, object, root, s.From)
				switch {
				case s.Never != "" || s.IsIdentity:
					s.Field.Walk(func(f *schema.Field) bool {
						if !f.IsBlock() && counted {
							attributes++
						}
						return true
					})
				case !found.Exists() || s.KeptWithout != "" && !follow(definitions, object, root, s.KeptWithout).Exists():
					t.Errorf("%s.%s: the API has no field %s: map it, or list it as never read", resourceType, s.Field.Path, s.From)
				case s.Holds != "":
					account(s.Inner, found, found, counted)
				case !s.Field.IsBlock() && s.Convert == nil && found.Get("properties").Kind() == value.Object:
					t.Errorf("%s.%s: %s is an object, so it needs a conversion", resourceType, s.Field.Path, s.From)
				default:
					account(s.Inner, found, root, counted)
				}
			}
		}
		account(flatten.Plan(resourceType, func(string) bool { return true }), top, top, true)
		account(flatten.Plan(resourceType, func(string) bool { return false }), top, top, false)
	}
	if want := 1057; attributes != want {
		t.Errorf("accounted for %d attributes, want %d; if the provider changed, so must the docs", attributes, want)
	}
}
