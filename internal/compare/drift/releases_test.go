package drift_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/code/eval"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/compare/diverge"
	"driftscan/internal/compare/drift"
	"driftscan/internal/live/flatten"
	"driftscan/internal/normalize"
	"driftscan/internal/state/tfstate"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

// story is a resource that a release of the provider applied, and what a scan should then find.
type story struct {
	name, resourceType, release string
	// applied is the API's object at that time, and live the one of today if that is another.
	applied, live string
	// stored has what the state holds otherwise than driftscan reads it.
	stored map[string]string
	// code is the body of its block, and locked the lock file's version if that is not the release.
	code, locked string
	// want has the findings, each as "changed PATH", "replaced PATH", "diverged PATH" or "note RULE".
	want []string
}

func withEveryAttribute(block *schema.Field, item value.Value) value.Value {
	var members []value.Member
	for _, field := range block.Fields {
		v := item.Get(field.Name)
		if field.IsBlock() {
			v = v.Map(func(inner value.Value) value.Value { return withEveryAttribute(field, inner) })
		} else if !v.IsSet() || v.Kind() == value.Unknown {
			v = field.Zero()
		}
		members = append(members, value.Member{Name: field.Name, Value: v})
	}
	return value.NewObject(members...)
}

func (s story) evaluate(t *testing.T, id catalog.ID) *eval.Evaluation {
	t.Helper()
	folder := t.TempDir()
	const lock = "provider \"registry.terraform.io/hashicorp/google\" {\n  version = %q\n}\n"
	for name, text := range map[string]string{
		"main.tf":         fmt.Sprintf("resource %q \"it\" {\n%s\n}\n", id.Type, s.code),
		tfconfig.LockFile: fmt.Sprintf(lock, cmp.Or(s.locked, s.release)),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	config, err := tfconfig.NewFiles().Load(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	code, err := eval.Evaluate(eval.Inputs{
		Config:  config,
		Objects: map[string]*tfstate.Object{id.Type.Name + ".it": {}},
		Getenv:  func(string) string { return "" },
	})
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func (s story) findings(t *testing.T) []string {
	t.Helper()
	id := catalog.ID{Type: services.All().Find("google_" + s.resourceType)}
	root := schema.Provider{Release: s.release}.Schema(id.Type.Name)
	read := func(object string) value.Value {
		return flatten.Object(catalog.Object{ID: id, Data: value.MustParse(object)}, root.Has)
	}
	state := withEveryAttribute(root, read(s.applied))
	for path, text := range s.stored {
		state = state.With(path, value.MustParse(text))
	}
	live := read(cmp.Or(s.live, s.applied))
	result := drift.Compare(id.Type, normalize.Pair{Want: state, Got: live}, drift.Options{})
	var found []string
	for _, attribute := range result.Unfamiliar {
		found = append(found, attribute.Path)
	}
	for _, change := range result.Changes {
		kind := map[bool]string{false: "changed ", true: "replaced "}[change.ForcesReplacement]
		found = append(found, kind+change.Path.Dotted())
	}
	if s.code != "" {
		code := diverge.Compare(result, s.evaluate(t, id).Find(id.Type.Name+".it"), value.Value{})
		for _, divergence := range code.Divergences() {
			found = append(found, "diverged "+divergence.Path.Dotted())
		}
		result.Notes = append(result.Notes, code.Notes...)
	}
	for _, note := range result.Notes {
		found = append(found, "note "+cmp.Or(note.Rule, note.Text))
	}
	return found
}

func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			if got := s.findings(t); !slices.Equal(got, s.want) {
				t.Errorf("got %q, want %q", got, s.want)
			}
		})
	}
}

// nested returns code that has its arguments inside blocks.
func nested(blocks, arguments string) string {
	names := strings.Split(blocks, ".")
	return strings.Join(names, " {\n") + " {\n" + arguments + strings.Repeat("\n}", len(names)) + "\n"
}

const (
	v4, v5, v6, v7 = "4.84.0", "5.42.0", "6.49.2", "7.33.0"

	database, subnet, cluster = "sql_database_instance", "compute_subnetwork", "container_cluster"
)

func TestAttributesThatOnlyOlderProvidersHave(t *testing.T) {
	const (
		withSSL    = `{"settings": {"ipConfiguration": {"requireSsl": true}}}`
		withoutSSL = `{"settings": {"ipConfiguration": {"requireSsl": false}}}`
		flowLogs   = `{"enableFlowLogs": true, "logConfig": {"enable": true, "flowSampling": 0.5}}`
	)
	relay := func(mode string) string {
		return `{"monitoringConfig": {"advancedDatapathObservabilityConfig": {"relayMode": "` + mode + `"}}}`
	}
	probe := func(seconds string) string {
		return `{"template": {"template": {"containers": [{"livenessProbe": {"periodSeconds": ` + seconds + `}}]}}}`
	}
	requireSSL := []string{"changed settings.ip_configuration.require_ssl"}
	tell(t, []story{
		{name: "SSL in 4", resourceType: database, release: v4, applied: withSSL, live: withoutSSL, want: requireSSL},
		{name: "SSL in 5", resourceType: database, release: v5, applied: withSSL, live: withoutSSL, want: requireSSL},
		{name: "SSL in 6", resourceType: database, release: v6, applied: withoutSSL, live: withSSL},
		{
			name: "relay", resourceType: cluster, release: v4, applied: relay("DISABLED"), live: relay("EXTERNAL_LB"),
			want: []string{"changed monitoring_config.advanced_datapath_observability_config.relay_mode"},
		},
		{
			name: "Binary Authorization", resourceType: cluster, release: v4,
			applied: `{"binaryAuthorization": {"enabled": true}}`, live: `{"binaryAuthorization": {}}`,
			stored: map[string]string{"binary_authorization": `[]`},
			want:   []string{"changed enable_binary_authorization"},
		},
		{
			name: "replication", resourceType: "secret_manager_secret", release: v4,
			applied: `{"replication": {"automatic": {}}}`, stored: map[string]string{"replication.auto": `[]`},
			code: nested("replication", "automatic = true"),
		},
		{
			name: "a job's probe", resourceType: "cloud_run_v2_job", release: v4, applied: probe("5"), live: probe("9"),
			want: []string{"changed template.template.containers.liveness_probe.period_seconds"},
		},
		{
			name: "flow logs by the flag", resourceType: subnet, release: v6, applied: flowLogs,
			code: "enable_flow_logs = true",
		},
		{
			name: "flow logs off", resourceType: subnet, release: v6, applied: flowLogs, live: `{}`,
			want: []string{"changed log_config.flow_sampling"},
		},
	})
}

func TestWhatLeavingOutMeans(t *testing.T) {
	const (
		ranges   = `{"secondaryIpRanges": [{"rangeName": "gke-a-pods-0a1b2c3d", "ipCidrRange": "10.4.0.0/14"}]}`
		ownRange = `{"secondaryIpRanges": [{"rangeName": "pods", "ipCidrRange": "10.4.0.0/14"}]}`
		managed  = `{"loadBalancingScheme": "EXTERNAL_MANAGED"}`
		backend  = "compute_backend_service"
	)
	extraRange := []string{"diverged secondary_ip_range"}
	scheme := []string{"diverged load_balancing_scheme"}
	tell(t, []story{
		{name: "any ranges", resourceType: subnet, release: v7, applied: ownRange, code: `description = ""`},
		{
			name: "an empty dynamic block", resourceType: subnet, release: v5, applied: ownRange,
			code: "dynamic \"secondary_ip_range\" {\nfor_each = []\ncontent {}\n}",
		},
		{
			name: "no ranges", resourceType: subnet, release: v7, applied: ranges,
			code: "send_secondary_ip_range_if_empty = true", want: extraRange,
		},
		{
			name: "no ranges in 4", resourceType: subnet, release: v4, applied: ownRange,
			code: "secondary_ip_range = []", want: extraRange,
		},
		{
			name: "no collation", resourceType: "bigquery_dataset", release: v7,
			applied: `{"defaultCollation": "und:ci"}`, code: "default_collation = \"\"\nlocation = \"US\"",
			want: []string{"diverged default_collation"},
		},
		{
			name: "a default", resourceType: backend, release: v7, applied: managed,
			code: `description = ""`, want: scheme,
		},
		{
			name: "left out in 8", resourceType: backend, release: v7, applied: managed,
			code: `description = ""`, locked: "8.0.0",
		},
		{
			name: "said in 8", resourceType: backend, release: v7, applied: managed,
			code: `load_balancing_scheme = "EXTERNAL"`, locked: "8.0.0", want: scheme,
		},
	})
}

func TestStatesOfTheLatestProvider(t *testing.T) {
	const (
		path      = "networkconnectivity.googleapis.com/projects/p/locations/global/internalRanges/"
		internal  = "https://networkconnectivity.googleapis.com/v1/projects/p/locations/global/internalRanges/"
		ssd, hdd  = `{"settings": {"dataDiskType": "PD_SSD"}}`, `{"settings": {"dataDiskType": "PD_HDD"}}`
		pool      = "container_node_pool"
		newWindow = `{"maintenancePolicy": {"window": {"recurringMaintenanceWindow": {"recurrence": "FREQ=DAILY"}}}}`
	)
	latest, rangeA := schema.Latest, map[string]string{"reserved_internal_range": `"` + path + `a"`}
	tell(t, []story{
		{
			name: "the same range", resourceType: subnet, release: latest,
			applied: `{"reservedInternalRange": "` + internal + `a"}`, stored: rangeA,
		},
		{
			name: "another range", resourceType: subnet, release: latest,
			applied: `{"reservedInternalRange": "` + internal + `b"}`, stored: rangeA,
			want: []string{"replaced reserved_internal_range"},
		},
		{
			name: "an ignored size", resourceType: pool, release: latest, applied: `{"@nodeCount": 1}`,
			live: `{"@nodeCount": 5}`, stored: map[string]string{"ignore_node_count_changes": `true`},
		},
		{
			name: "a size", resourceType: pool, release: latest, applied: `{"@nodeCount": 1}`,
			live: `{"@nodeCount": 5}`, want: []string{"changed node_count"},
		},
		{
			name: "sizes that a cluster ignores", resourceType: cluster, release: latest,
			applied: `{"nodePools": [{"name": "a", "@nodeCount": 1}]}`,
			live:    `{"nodePools": [{"name": "a", "@nodeCount": 5}]}`,
			stored:  map[string]string{"ignore_node_count_changes": `true`},
		},
		{name: "a window that 7.33 cannot read", resourceType: cluster, release: v7, applied: `{}`, live: newWindow},
		{
			name: "that window", resourceType: cluster, release: latest, applied: `{}`, live: newWindow,
			want: []string{"changed maintenance_policy.recurring_maintenance_window.recurrence"},
		},
		{
			name: "a disk in 7.33", resourceType: database, release: v7, applied: ssd, live: hdd,
			want: []string{"replaced settings.disk_type"},
		},
		{
			name: "a disk", resourceType: database, release: latest, applied: ssd, live: hdd,
			want: []string{"changed settings.disk_type"},
		},
		{
			name: "a computed limit", resourceType: "cloud_run_v2_service", release: latest,
			applied: `{"template": {"scaling": {"minInstanceCount": 1, "maxInstanceCount": 12}}}`,
			code:    nested("template.scaling", "min_instance_count = 1"),
		},
	})
}

func TestWhatGoogleDoesByItselfIsANoteAgainstTheCode(t *testing.T) {
	const run = "cloud_run_v2_service"
	zones := func(first, second string) string {
		const form = `{"settings": {"availabilityType": "REGIONAL",
			"locationPreference": {"zone": %q, "secondaryZone": %q}}}`
		return fmt.Sprintf(form, first, second)
	}
	tell(t, []story{
		{
			name: "a rotation", resourceType: "secret_manager_secret", release: v7,
			applied: `{"rotation": {"nextRotationTime": "2020-01-03T00:00:00Z", "rotationPeriod": "86400s"}}`,
			code:    nested("rotation", "next_rotation_time = \"2020-01-01T00:00:00Z\"\nrotation_period = \"86400s\""),
			want:    []string{"note rotation-came-round"},
		},
		{
			name: "a new schedule", resourceType: "secret_manager_secret", release: v7,
			applied: `{"rotation": {"nextRotationTime": "2020-01-01T00:00:00Z", "rotationPeriod": "3600s"}}`,
			live:    `{"rotation": {"nextRotationTime": "2020-01-03T00:00:00Z", "rotationPeriod": "86400s"}}`,
			want:    []string{"changed rotation.next_rotation_time", "changed rotation.rotation_period"},
		},
		{
			name: "a failover", resourceType: database, release: v7, applied: zones("a", "b"), live: zones("b", "a"),
			want: []string{"note failover", "note failover"},
		},
		{
			name: "a stage", resourceType: run, release: v7, applied: `{"launchStage": "GA"}`,
			code: `launch_stage = "BETA"`, want: []string{"note stage-of-the-features-in-use"},
		},
		{
			name: "a CPU limit", resourceType: run, release: v7,
			applied: `{"template": {"containers": [{"resources": {"limits": {"cpu": "2000m", "memory": "8Gi"}}}]}}`,
			code:    nested("template.containers.resources", `limits = { memory = "8Gi" }`),
		},
		{
			name: "a range", resourceType: "compute_router", release: v7,
			applied: `{"bgp": {"advertiseMode": "DEFAULT", "advertisedIpRanges": [{"range": "2001:db8::/64"}]}}`,
			code:    nested("bgp.advertised_ip_ranges", `range = "2001:0DB8:0::/64"`),
			want:    []string{"note range-spelling"},
		},
	})
}
