package services_test

import (
	"strings"
	"testing"

	"driftscan/internal/base/terminal"
	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services"
)

func TestEveryPolicySaysHowGcloudNamesItsResource(t *testing.T) {
	for _, grants := range services.All().Types() {
		if grants.IsGrant() && grants.Removal != nil && !strings.Contains(grants.Parent.Policy.Gcloud, " VERB ") {
			t.Errorf("the policy of %s has no Gcloud", grants.Parent.Name)
		}
	}
}

func TestTheCommandThatRemovesAGrant(t *testing.T) {
	const member = " --member=user:Sam@example.com --role=roles/viewer"
	for _, test := range []struct{ of, condition, want string }{
		{"project", `null`, "gcloud projects remove-iam-policy-binding shop" + member + " --condition=None"},
		{
			"storage_bucket",
			`{"title": "It's brief", "expression": "request.time < timestamp(\"2030-01-01T00:00:00Z\")"}`,
			"gcloud storage buckets remove-iam-policy-binding gs://it" + member +
				` '--condition=expression=request.time < timestamp("2030-01-01T00:00:00Z"),title=It'\''s brief'`,
		},
		{
			"pubsub_topic", `{"title": "a", "description": "b, ~|c", "expression": "true"}`,
			"gcloud pubsub topics remove-iam-policy-binding it --project=shop" + member +
				` '--condition=^~~|^expression=true~~|title=a~~|description=b, ~|c'`,
		},
		{
			"cloud_run_v2_job", `null`,
			"gcloud run jobs remove-iam-policy-binding it --region=eu --project=shop" + member,
		},
		{"cloud_run_v2_job", `{"title": "a", "expression": "true"}`, "gcloud"}, // it would take the wrong binding
	} {
		grants := services.All().Find("google_" + test.of + "_iam_member")
		grant := catalog.Object{
			ID: catalog.ID{Type: grants, Container: "shop", Location: "eu", Parent: "it"},
			Data: value.MustParse(`{"role": "roles/viewer", "member": "user:Sam@example.com"}`).
				With("condition", value.MustParse(test.condition)),
		}
		if got := terminal.CommandLine("gcloud", grants.Removal(grant)); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestTheCommandsAboveProjectsAndForAKey(t *testing.T) {
	grant := value.MustParse(`{"role": "r", "member": "m"}`)
	const rest = " --member=m --role=r --condition=None"
	for want, id := range map[string]catalog.ID{
		"resource-manager folders remove-iam-policy-binding 110" + rest: {
			Type: services.All().Find("google_folder_iam_member"), Container: "folders/110",
		},
		"organizations remove-iam-policy-binding 42" + rest: {
			Type: services.All().Find("google_organization_iam_member"), Container: "organizations/42",
		},
		"iam service-accounts keys delete 0a1b --iam-account=ci@shop.iam.gserviceaccount.com": {
			Type:   services.All().Find("google_service_account_key"),
			Parent: "ci@shop.iam.gserviceaccount.com", Name: "0a1b",
		},
	} {
		if got := strings.Join(id.Type.Removal(catalog.Object{ID: id, Data: grant}), " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
