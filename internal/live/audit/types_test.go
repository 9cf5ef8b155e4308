package audit

import (
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

const account = "ci@p.iam.gserviceaccount.com"

const onDatabase = `"serviceName": "cloudsql.googleapis.com", "resourceName": "projects/p/instances/db", "methodName": `

func idOf(typeName, location, parent, name string) catalog.ID {
	t := services.All().Find(typeName)
	return catalog.ID{Type: t, Container: "p", Location: location, Parent: parent, Name: name}
}

func added(role, member string) string {
	return `"serviceData": {"policyDelta": {"bindingDeltas": [{"role": "` + role + `", "member": "` + member + `"}]}}`
}

// The entries are model-written, in the shapes that each service logs.
var spellings = []struct {
	subject catalog.ID
	// term is the part of the filter that finds the entry.
	term, resource string
	// own is a call that changes the subject, and other the nearest that does not.
	own, other string
}{
	{
		subject: idOf("google_project_iam_member", "global", "", "roles/owner user:ada@example.com"),
		term:    `methodName:"setiam"`,
		own: `"methodName": "SetIamPolicy", "resourceName": "projects/p", ` +
			added("roles/owner", "user:Ada@example.com"),
		other: `"methodName": "SetIamPolicy", "resourceName": "projects/p", ` +
			added("roles/owner", "user:bo@example.com"),
	},
	{
		subject: idOf("google_project_iam_policy", "global", "", "policy"),
		term:    `methodName:"setiam"`,
		own:     `"methodName": "SetIamPolicy", "resourceName": "projects/p"`,
		other:   `"methodName": "SetIamPolicy", "resourceName": "projects/p/topics/t"`,
	},
	{
		subject: idOf("google_storage_bucket_iam_binding", "global", "b", "roles/a"),
		term:    `resourceName:"/buckets/b"`,
		own: `"methodName": "storage.setIamPermissions", "resourceName": "projects/_/buckets/b", ` +
			added("roles/a", "allUsers"),
		other: `"methodName": "storage.buckets.update", "resourceName": "projects/_/buckets/b"`,
	},
	{
		subject:  idOf("google_service_account_iam_member", "global", account, "roles/a allUsers"),
		term:     `resource.labels.email_id="` + account + `"`,
		resource: `"type": "service_account", "labels": {"email_id": "` + account + `"}`,
		own:      `"methodName": "google.iam.admin.v1.SetIAMPolicy", "resourceName": "projects/-/serviceAccounts/1"`,
		other:    `"methodName": "google.iam.admin.v1.PatchServiceAccount"`,
	},
	{
		subject:  idOf("google_service_account", "global", "", account),
		term:     `resource.labels.email_id="` + account + `"`,
		resource: `"type": "service_account", "labels": {"email_id": "` + account + `"}`,
		own:      `"methodName": "google.iam.admin.v1.CreateServiceAccount", "resourceName": "projects/p"`,
		other:    `"methodName": "iam.serviceAccounts.actAs"`,
	},
	{
		subject:  idOf("google_cloud_run_v2_service", "us-east1", "", "web"),
		term:     `resource.labels.service_name="web"`,
		resource: `"type": "cloud_run_revision", "labels": {"service_name": "web", "location": "us-east1"}`,
		own:      `"methodName": "Services.ReplaceService", "resourceName": "namespaces/p/services/web"`,
		other:    `"methodName": "Services.SetIamPolicy"`,
	},
	{
		subject: idOf("google_cloud_scheduler_job", "us-east1", "", "j"),
		term:    `resourceName:"/us-east1/jobs/j"`,
		own: `"serviceName": "cloudscheduler.googleapis.com",
			"resourceName": "projects/p/locations/us-east1/jobs/j"`,
		other: `"serviceName": "run.googleapis.com", "resourceName": "projects/p/locations/us-east1/jobs/j"`,
	},
	{
		subject:  idOf("google_dns_record_set", "global", "z", "a.example./A"),
		term:     `resource.labels.zone_name="z"`,
		resource: `"type": "dns_managed_zone", "labels": {"zone_name": "z"}`,
		own:      `"request": {"change": {"deletions": [{"name": "a.example.", "type": "A"}]}}`,
		other:    `"request": {"change": {"additions": [{"name": "a.example.", "type": "TXT"}]}}`,
	},
	{
		subject:  idOf("google_dns_managed_zone", "global", "", "z"),
		term:     `resource.labels.zone_name="z"`,
		resource: `"type": "dns_managed_zone", "labels": {"zone_name": "z"}`,
		own:      `"methodName": "dns.managedZones.patch", "resourceName": "managedZones/z"`,
		other:    `"methodName": "dns.changes.create", "resourceName": "managedZones/z"`,
	},
	{
		subject: idOf("google_sql_database_instance", "global", "", "db"),
		term:    `"cloudsql.instances.connect" OR`,
		own:     onDatabase + `"cloudsql.instances.update"`,
		other:   onDatabase + `"cloudsql.instances.connect"`,
	},
	{
		subject: idOf("google_sql_database_instance", "global", "", "db"),
		term:    `AND NOT protoPayload.methodName:("cloudsql.backup" OR`,
		own:     onDatabase + `"cloudsql.instances.restoreBackup"`,
		other:   onDatabase + `"cloudsql.backupRuns.create"`,
	},
	{
		subject: idOf("google_bigquery_dataset", "global", "", "d"),
		term:    `resourceName:"/datasets/d"`,
		own:     `"methodName": "google.iam.v1.IAMPolicy.SetIamPolicy", "resourceName": "projects/p/datasets/d"`,
		other:   `"methodName": "tableservice.insert", "resourceName": "projects/p/datasets/d"`,
	},
	{
		subject: idOf("google_secret_manager_secret", "global", "", "s"),
		term:    `resourceName:"/secrets/s"`,
		own:     `"methodName": "SecretManagerService.UpdateSecret", "resourceName": "projects/1/secrets/s"`,
		other:   `"methodName": "SecretManagerService.AddSecretVersion", "resourceName": "projects/1/secrets/s"`,
	},
	{
		subject: idOf("google_monitoring_alert_policy", "global", "", "7"),
		term:    `resource.type!="k8s_cluster" AND (protoPayload.resourceName:"/alertPolicies/7" OR`,
		own:     `"resourceName": "projects/p", "response": {"name": "projects/p/alertPolicies/7"}`,
		other:   `"resourceName": "projects/p", "response": {"name": "projects/p/alertPolicies/77"}`,
	},
}

func TestEachServicesSpellingIsFound(t *testing.T) {
	for _, c := range spellings {
		q := &question{Subject: Subject{ID: c.subject}}
		search := newSearch([]*question{q})
		filter := filters("p", time.Unix(0, 0), search.logTypes(), search.unchanging(), search.terms())[0]
		if !strings.Contains(filter, c.term) {
			t.Errorf("the filter for %s is %s", c.subject, filter)
		}
		for _, call := range []string{c.other, c.own} {
			search.see(value.MustParse(`{"resource": {` + c.resource + `}, "protoPayload": {` + call + `}}`))
			if found := q.change != nil; found != (call == c.own) {
				t.Errorf("%s %s: found is %t after %s", c.subject.Type, c.subject, found, call)
			}
		}
	}
}
