package hclgen

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"driftscan/internal/base/secret"
	"driftscan/internal/base/value"
	"driftscan/internal/testing/servicestest"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

func codeFor(t *testing.T, resourceType *catalog.Type, version string, data value.Value) string {
	t.Helper()
	provider, _ := schema.ParseProvider(version)
	id := catalog.ID{Type: resourceType, Container: "p", Location: "l", Name: "n"}
	module, err := Generate([]catalog.Object{{ID: id, Data: data}}, Target{Provider: provider, HasTerraformBlock: true})
	if err != nil {
		t.Fatal(err)
	}
	return string(module.Files[0].Content)
}

func TestWhatIsWrittenAndLeftOut(t *testing.T) {
	for _, test := range []struct {
		resourceType        *catalog.Type
		version, api        string
		written, notWritten string
	}{
		{
			servicestest.Function2, "7",
			`{"serviceConfig": {"ingressSettings": "ALLOW_ALL"}}`,
			"all_traffic_on_latest_revision = false", "ingress_settings",
		},
		{
			servicestest.NodePool, "7",
			`{"version": "1", "management": {"autoUpgrade": true}}`,
			"auto_repair = false", "version",
		},
		{
			servicestest.NodePool, "7",
			`{"version": "1", "management": {"autoRepair": true}}`,
			`version = "1"`, "auto_repair",
		},
		{
			servicestest.Cluster, "7",
			`{"autopilot": {"enabled": true}, "addonsConfig": {"dnsCacheConfig": {"enabled": true}}}`,
			"enable_autopilot", "addons_config",
		},
		{
			servicestest.Cluster, "5",
			`{"networkConfig": {"inTransitEncryptionConfig": "X"}}`,
			"provider 5 has no such argument", "in_transit_encryption_config =",
		},
		{
			servicestest.NAT, "7",
			`{"natIpAllocateOption": "AUTO_ONLY"}`,
			"source_subnetwork_ip_ranges_to_nat", "\nresource ",
		},
		{
			servicestest.Cluster, "7", `{"loggingService": "none", "loggingConfig": {"componentConfig": {}}}`,
			"enable_components = []", "logging_service",
		},
		{
			servicestest.Cluster, "7",
			`{"monitoringService": "none", "monitoringConfig": {"managedPrometheusConfig": {"enabled": true}}}`,
			"enable_components = []", "monitoring_service",
		},
		{
			servicestest.NodePool, "7",
			`{"config": {"sandboxConfig": {"type": "GVISOR"},
				"labels": {"a": "b", "sandbox.gke.io/runtime": "gvisor"}}}`,
			`a = "b"`, "sandbox.gke.io",
		},
		{
			servicestest.NodePool, "5", `{"config": {"labels": {"a": "b", "sandbox.gke.io/runtime": "gvisor"}}}`,
			`node_config[0].labels["sandbox.gke.io/runtime"]`, "gvisor",
		},
		{
			servicestest.NodePool, "7",
			`{"config": {"accelerators": [{"acceleratorType": "t4", "acceleratorCount": "1"}],
				"taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NO_SCHEDULE"}]}}`,
			"guest_accelerator", "taint",
		},
		{
			servicestest.NodePool, "7", `{"config": {"spot": true, "metadata": {"disable-legacy-endpoints": "true"}}}`,
			"spot", "metadata",
		},
		{
			servicestest.Function2, "7",
			`{"eventTrigger": {"eventType": "google.cloud.storage.object.v1.finalized", "pubsubTopic": "t"}}`,
			"event_type", "pubsub_topic",
		},
		{
			servicestest.Function2, "6", `{"serviceConfig": {"service": "made-by-google"},
				"eventTrigger": {"eventType": "google.cloud.pubsub.topic.v1.messagePublished", "pubsubTopic": "t"}}`,
			"pubsub_topic", "made-by-google",
		},
		{servicestest.Router, "7", `{"bgp": {"asn": 15169}}`, "ignore_changes", "asn ="},
		{
			servicestest.RegionBackend, "6",
			`{"loadBalancingScheme": "INTERNAL_SELF_MANAGED"}`,
			`does not accept "INTERNAL_SELF_MANAGED"`, "load_balancing_scheme =",
		},
		{
			servicestest.RegionBackend, "7",
			`{"loadBalancingScheme": "EXTERNAL_MANAGED", "backends": [{"group": "g"}]}`,
			"# resource ", "\nresource ",
		},
		{servicestest.Backend, "7", `{"cdnPolicy": {"defaultTtl": 0}}`, "default_ttl ", "client_ttl"},
		{
			servicestest.Backend, "7",
			`{"customRequestHeaders": ["X-Token: hush"]}`,
			`"X-Token: ${nonsensitive(var.n_x_token)}"`, "hush",
		},
	} {
		code := codeFor(t, test.resourceType, test.version, value.MustParse(test.api))
		if !strings.Contains(code, test.written) || strings.Contains(code, test.notWritten) {
			t.Errorf("want %q and not %q in:\n%s", test.written, test.notWritten, code)
		}
	}
}

func TestNamesGrowOnlyOnACollision(t *testing.T) {
	router := func(project, location, name string) catalog.ID {
		return catalog.ID{Type: servicestest.Router, Container: project, Location: location, Name: name}
	}
	want := map[catalog.ID]string{
		router("a", "eu", "solo"): "solo", router("a", "eu", "used"): "used_eu",
		router("a", "eu", "9-lives"): "_9_lives",
		router("a", "eu", "twin"):    "twin_eu_a", router("b", "eu", "twin"): "twin_eu_b",
		router("b", "us", "twin"):    "twin_us_2",
		router("b", "us", "twin-us"): "twin_us",
	}
	var objects []catalog.Object
	for _, id := range slices.SortedFunc(maps.Keys(want), catalog.Compare) {
		objects = append(objects, catalog.Object{ID: id})
	}
	if got := Names(objects, map[string]bool{"google_compute_router.used": true}); !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzTextSurvives(f *testing.F) {
	for _, text := range []string{"${a} $${b} %{c} %%{d} $", "\"\\\n\r\t\x01", "日本語 🙂", "8080", "for", "a.b/c"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		isWrittenOtherwise := secret.Evident(text) || text == catalog.AttributionLabel ||
			strings.HasPrefix(text, `{"`) || projectMention.MatchString(text)
		if text == "" || isWrittenOtherwise || strings.ToValidUTF8(text, "") != text {
			t.Skip()
		}
		labels := value.NewObject(value.Member{Name: text, Value: value.NewString(text)})
		code := codeFor(t, servicestest.Function2, "7", value.NewObject().With("labels", labels))
		file, problems := hclsyntax.ParseConfig([]byte(code), "", hcl.InitialPos)
		if problems.HasErrors() {
			t.Fatal(problems, code)
		}
		got, _ := file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes["labels"].Expr.Value(nil)
		if !got.RawEquals(cty.ObjectVal(map[string]cty.Value{text: cty.StringVal(text)})) {
			t.Errorf("%q became %#v", text, got)
		}
	})
}

func TestOnlyTheProvidersThatUpdateAnImportedAPIAreSaidTo(t *testing.T) {
	service := services.All().Find("google_project_service")
	api := catalog.Object{ID: catalog.ID{Type: service, Container: "p", Name: "n"}}
	for version, want := range map[string]int{"6": 0, "7.31.0": 0, "7.32.0": 1, "7": 1, "7.34.0": 0, "7.45.0": 0} {
		provider, _ := schema.ParseProvider(version)
		module, err := Generate([]catalog.Object{api}, Target{Provider: provider})
		if err != nil || len(module.FirstPlan) != want {
			t.Errorf("provider %s: %v, with updates for %q", version, err, module.FirstPlan)
		}
	}
}

func TestCodeForTheLatestProviderHasItsArguments(t *testing.T) {
	router := value.MustParse(`{"nccGateway": "projects/p/locations/l/spokes/s", "bgp": {"asn": 64512}}`)
	latest, earlier := codeFor(t, servicestest.Router, "7.45.0", router), codeFor(t, servicestest.Router, "7", router)
	if !strings.Contains(latest, "spokes/s") || strings.Contains(latest, "keepalive_interval") {
		t.Errorf("for 7.45.0:\n%s", latest)
	}
	if !strings.Contains(earlier, "provider 7.33.0 has no such argument") {
		t.Errorf("for 7.33.0:\n%s", earlier)
	}
}
