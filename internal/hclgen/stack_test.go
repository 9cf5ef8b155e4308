package hclgen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/services"
)

func object(typeName, path, data string) catalog.Object {
	id, ok := services.All().Find("google_" + typeName).ParseID("projects/" + path)
	if !ok {
		panic(path + " is no name of a " + typeName)
	}
	return catalog.Object{ID: id, Data: value.MustParse(data)}
}

func grants(holder catalog.ID, bindings string) []catalog.Object {
	t := holder.Type.Grants()
	return t.Source.Parts.All(t, holder, value.MustParse(`{"bindings": [`+bindings+`]}`))
}

func projectID(name string) catalog.ID {
	projects := services.All().Find("google_project_iam_member").Parent
	return catalog.ID{Type: projects, Container: name, Location: "global"}
}

func account(name, project string) catalog.Object {
	email := name + "@" + project + ".iam.gserviceaccount.com"
	return object("service_account", project+"/serviceAccounts/"+email, `{"email": "`+email+`"}`)
}

// stack is generated code, with every run of white space made one space.
type stack struct {
	*testing.T
	code string
}

func generate(t *testing.T, objects ...catalog.Object) stack {
	t.Helper()
	return generateInto(t, "", objects...)
}

// generateInto is for a folder that has the existing code, if there is any.
func generateInto(t *testing.T, existing string, objects ...catalog.Object) stack {
	t.Helper()
	folder := t.TempDir()
	if existing != "" {
		if err := os.WriteFile(filepath.Join(folder, "main.tf"), []byte(existing), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	target, err := Inspect(folder, nil, schema.Newest())
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(objects, func(a, b catalog.Object) int { return catalog.Compare(a.ID, b.ID) })
	module, err := Generate(objects, target)
	if err != nil {
		t.Fatal(err)
	}
	var words []string
	for _, file := range module.Files {
		if strings.HasSuffix(file.Name, ".tf") {
			words = append(words, strings.Fields(string(file.Content))...)
		}
	}
	return stack{t, strings.Join(words, " ")}
}

func (s stack) has(pieces ...string) {
	s.Helper()
	for _, piece := range pieces {
		if !strings.Contains(s.code, piece) {
			s.Errorf("want %s in:\n%s", piece, s.code)
		}
	}
}

func (s stack) lacks(pieces ...string) {
	s.Helper()
	for _, piece := range pieces {
		if strings.Contains(s.code, piece) {
			s.Errorf("do not want %s in:\n%s", piece, s.code)
		}
	}
}

func TestResourcesReferToWhatTheyUse(t *testing.T) {
	s := generate(t,
		account("api", "shop"),
		object("pubsub_topic", "shop/topics/orders", `{}`),
		object("cloud_run_v2_service", "shop/locations/us-east1/services/api",
			`{"uri": "https://api.run.app", "template": {"containers": [{"image": "api"}]}}`),
		object("pubsub_subscription", "shop/subscriptions/push", `{"topic": "projects/shop/topics/orders",
			"deadLetterPolicy": {"deadLetterTopic": "projects/shop/topics/unwritten"},
			"pushConfig": {"pushEndpoint": "https://api.run.app/orders",
				"oidcToken": {"serviceAccountEmail": "api@shop.iam.gserviceaccount.com"}}}`),
		object("logging_metric", "shop/metrics/errors", `{"filter": "severity>=ERROR"}`),
		object("monitoring_alert_policy", "shop/alertPolicies/1", `{"displayName": "Errors", "combiner": "OR",
			"conditions": [{"displayName": "None", "conditionAbsent": {"duration": "60s",
				"filter": "metric.type=\"logging.googleapis.com/user/errors\""}}]}`),
	)
	s.has(
		`topic = google_pubsub_topic.orders.id`,
		`dead_letter_topic = "projects/${local.project}/topics/unwritten"`,
		`push_endpoint = "${google_cloud_run_v2_service.api.uri}/orders"`,
		`service_account_email = google_service_account.api.email`,
		`user/${google_logging_metric.errors.name}\""`,
	)
}

func TestABareNameMeansOnlyItsOwnProjectsResource(t *testing.T) {
	const usesSecret = `{"template": {"volumes": [{"name": "v", "secret": {"secret": "db"}}]}}`
	s := generate(t,
		object("secret_manager_secret", "shop/secrets/db", `{"replication": {"automatic": {}}}`),
		object("cloud_run_v2_service", "shop/locations/us-east1/services/near", usesSecret),
		object("cloud_run_v2_service", "other/locations/us-east1/services/far", usesSecret),
	)
	far, near, _ := strings.Cut(s.code, `"near"`)
	stack{t, far}.has(`secret = "db"`)
	stack{t, near}.has(`secret = google_secret_manager_secret.db.secret_id`)
}

func TestReferencesFormNoCycle(t *testing.T) {
	logsTo := func(name, other string) catalog.Object {
		data := `{"location": "EU", "logging": {"logBucket": "` + other + `"}}`
		return object("storage_bucket", "shop/buckets/"+name, data)
	}
	s := generate(t, logsTo("a", "b"), logsTo("b", "c"), logsTo("c", "a"), logsTo("own", "own"))
	s.has(
		`log_bucket = google_storage_bucket.b.name`,
		`log_bucket = google_storage_bucket.c.name`,
		`log_bucket = "a"`,
		`log_bucket = "own"`,
	)
}

func TestNothingRefersToWhatIsCommentedOut(t *testing.T) {
	const email = "1-compute@developer.gserviceaccount.com"
	byGoogle := object("service_account", "shop/serviceAccounts/"+email, `{"email": "`+email+`"}`)
	binding := `{"role": "roles/iam.serviceAccountUser", "members": ["serviceAccount:` + email + `"]}`
	s := generate(t, append(grants(byGoogle.ID, binding), byGoogle)...)
	s.has(`service_account_id = "projects/${local.project}/serviceAccounts/` + email)
	s.lacks("= google_service_account.")
}

func TestGrantsAreMembersThatReferToTheirParts(t *testing.T) {
	bucket := object("storage_bucket", "shop/buckets/assets", `{"location": "EU"}`)
	role := object("project_iam_custom_role", "shop/roles/reader",
		`{"name": "projects/shop/roles/reader", "title": "Reader", "includedPermissions": ["storage.objects.get"]}`)
	s := generate(t, slices.Concat(
		[]catalog.Object{bucket, role, account("api", "shop")},
		grants(bucket.ID, `{"role": "projects/shop/roles/reader",
			"members": ["serviceAccount:api@shop.iam.gserviceaccount.com"]}`),
		grants(projectID("shop"), `{"role": "roles/viewer", "members": ["user:ada@a.example", "user:ada@b.example"]},
			{"role": "roles/owner", "members": ["user:bo@a.example"],
				"condition": {"title": "for a day", "expression": "true"}}`),
	)...)
	s.has(
		`"google_storage_bucket_iam_member" "assets_reader_api" { bucket = google_storage_bucket.assets.name `+
			`role = google_project_iam_custom_role.reader.name member = google_service_account.api.member }`,
		`"viewer_ada_user_a_example"`,
		`"viewer_ada_user_b_example"`,
		`to = google_project_iam_member.owner_bo_for_a_day id = "shop roles/owner user:bo@a.example for a day"`,
	)
}

func TestGrantsThatNoImportIDNamesAreCommentedOut(t *testing.T) {
	conditional := func(title, expression string) string {
		return `{"role": "roles/viewer", "members": ["user:ada@a.example"],
			"condition": {"title": "` + title + `", "expression": "` + expression + `"}}`
	}
	for _, bindings := range []string{
		conditional("twin", "true") + "," + conditional("twin", "false"),
		conditional("two  spaces", "true"),
		conditional("", "true"),
	} {
		s := generate(t, grants(projectID("shop"), bindings)...)
		s.has("Commented out")
		s.lacks("import {")
	}
}

func TestTheProjectIsNamedOnce(t *testing.T) {
	topic := object("pubsub_topic", "shop/topics/orders", `{}`)
	generate(t, topic).has(`locals { project = "shop" }`, `project = local.project `)
	generate(t, topic, object("pubsub_topic", "shop-test/topics/trial", `{}`)).
		has(`locals { project_shop = "shop" project_shop_test = "shop-test" }`, `project = local.project_shop_test`)
	generateInto(t, `locals { project = var.project }`, topic).has(`locals { project_shop = "shop" }`)

	s := generateInto(t, `locals { project_id = "shop" }`, topic)
	s.has(`project = local.project_id`)
	s.lacks("locals")
}

func TestTheProviderGetsAProjectOnlyInAnEmptyFolder(t *testing.T) {
	subscription := object("pubsub_subscription", "shop/subscriptions/pull", `{"topic": "projects/shop/topics/t"}`)
	objects := append(grants(subscription.ID, `{"role": "roles/viewer", "members": ["allUsers"]}`), subscription)
	generate(t, objects...).
		has(`provider "google" { project = local.project }`, `{ subscription = google_pubsub_subscription.pull.id role`)
	generate(t, subscription).lacks(`provider "google"`)

	s := generateInto(t, `terraform {}`, objects...)
	s.has("GOOGLE_PROJECT")
	s.lacks(`provider "google"`)
	generateInto(t, `provider "google" { project = "shop" }`, objects...).lacks(`provider "google"`, "GOOGLE_PROJECT")
}

func TestATypeThatTheProviderLacksIsSkipped(t *testing.T) {
	id := catalog.ID{Type: catalog.New([]catalog.Definition{
		{Name: "google_not_yet_invented", Identity: catalog.Path("projects/{project}/things/{name}")},
	}).Types()[0]}
	if why := (Target{Provider: schema.Newest()}).WhyNot(id); !strings.Contains(why, "has no google_not_yet_invented") {
		t.Errorf("got %q", why)
	}
}

func TestSecretsStayOutOfTheCode(t *testing.T) {
	s := generate(t,
		object("cloud_run_v2_job", "shop/locations/us-east1/jobs/export", `{"template": {"template": {"containers": [{
			"image": "export", "env": [{"name": "API_TOKEN", "value": "hush-1"}, {"name": "MODE", "value": "full"}],
			"args": ["--password", "hush-2", "--api-key=hush-3", "--no-auth", "--since", "24h"]}]}}}`),
		object("cloud_scheduler_job", "shop/locations/us-east1/jobs/call", `{"httpTarget": {
			"uri": "https://a.example/?key=hush-4", "headers": {"X-Api-Key": "hush-5"},
			"body": "eyJwYXNzd29yZCI6Imh1c2gtNiJ9"}}`),
		object("pubsub_subscription", "shop/subscriptions/push", `{"topic": "projects/shop/topics/t",
			"pushConfig": {"pushEndpoint": "https://a.example/push?token=hush-7"}}`),
	)
	s.lacks("hush", "eyJwYXNz")
	s.has(`value = "full"`, `"--since"`, `"24h"`, "var.export_password", "var.call_body", "var.push_push_endpoint")
}

func TestLinksAreReferencesOrShort(t *testing.T) {
	const api = "https://www.googleapis.com/compute/v1/projects/"
	onMainOf := func(project string) string { return `{"network": "` + api + project + `/global/networks/main"}` }
	s := generate(t,
		object("compute_network", "shop/global/networks/main", `{"selfLink": "`+api+`shop/global/networks/main"}`),
		object("compute_router", "shop/regions/us-east1/routers/own", onMainOf("shop")),
		object("compute_router", "shop/regions/us-east1/routers/far", onMainOf("host")),
		object("storage_bucket", "shop/buckets/b", `{"location": "EU", "ipFilter": {"mode": "Enabled",
			"vpcNetworkSources": [{"allowedIpCidrRanges": ["10.0.0.0/8"],
				"network": "`+api+`shop/global/networks/main"}]}}`),
	)
	s.has(
		`network = google_compute_network.main.id`,
		`network = "projects/host/global/networks/main"`,
		`network = google_compute_network.main.self_link`, // which the provider compares letter by letter
	)
}

func TestTheLoadBalancingSchemeIsWrittenAtItsDefault(t *testing.T) {
	for _, resourceType := range services.All().Types() {
		field := resourceType.Schema().Find("load_balancing_scheme")
		if field != nil && field.Default.Exists() {
			data := value.NewObject().With("loadBalancingScheme", field.Default)
			if code := codeFor(t, resourceType, "7", data); !strings.Contains(code, "load_balancing_scheme") {
				t.Errorf("it is left out of:\n%s", code)
			}
		}
	}
}

func TestCodeFollowsTheProvidersVersion(t *testing.T) {
	const instance = `{"databaseVersion": "POSTGRES_16", "settings": {"tier": "t", "dataDiskType": "PD_SSD",
		"ipConfiguration": {"requireSsl": true, "sslMode": "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"}}}`
	for _, test := range []struct{ typeName, version, api, written, notWritten string }{
		{"sql_database_instance", "5", instance, "require_ssl", "ssl_mode"},
		{"sql_database_instance", "5", instance, "tier", "disk_type"},
		{"sql_database_instance", "7", instance, "ssl_mode", "require_ssl"},
		{"project_service", "6", `{}`, "disable_on_destroy = false", "true"},
		{"project_service", "7", `{}`, "service", "disable_on_destroy"},
		{"pubsub_subscription", "5", `{"topic": "t", "retryPolicy": {}}`, "does not read it", "retry_policy {"},
		{"pubsub_subscription", "7", `{"topic": "t", "expirationPolicy": {}}`, `ttl = ""`, "retry_policy"},
		{
			"secret_manager_secret", "7", `{"replication": {"automatic": {}}, "topics": [{"name": "t"}],
				"rotation": {"nextRotationTime": "2031-01-01T00:00:00Z"}}`,
			`rotation_period    = ""`, "ignore_changes",
		},
		{
			"storage_bucket", "7", `{"location": "EU", "ipFilter": {"mode": "Enabled", "allowCrossOrgVpcs": true}}`,
			"ignore_changes", "allow_cross_org_vpcs =",
		},
		{
			"storage_bucket", "7",
			`{"location": "EU", "lifecycle": {"rule": [{"action": {"type": "Delete"}, "condition": {"age": 0}}]}}`,
			"age = 0", "with_state",
		},
	} {
		code := codeFor(t, services.All().Find("google_"+test.typeName), test.version, value.MustParse(test.api))
		if !strings.Contains(code, test.written) || strings.Contains(code, test.notWritten) {
			t.Errorf("want %q and not %q in:\n%s", test.written, test.notWritten, code)
		}
	}

	policy := object("monitoring_alert_policy", "shop/alertPolicies/1", `{}`).ID
	for major, want := range map[int]string{6: "shop projects/shop/alertPolicies/1", 7: policy.Path()} {
		if got := ImportID(policy, schema.Provider{Major: major}); got != want {
			t.Errorf("provider %d imports %q, want %q", major, got, want)
		}
	}
}
