package cloudrun

import (
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

var jobMarks = []string{"client", "client_version"}

const jobLiveness = "template.template.containers.liveness_probe"

// Job is a Cloud Run job.
var Job = catalog.Definition{
	Name:     "google_cloud_run_v2_job",
	Identity: catalog.Path("projects/{project}/locations/{location}/jobs/{name}"),
	Source:   sourceOf("jobs", "Job"),
	Policy: &catalog.Policy{
		Attribute:             "name",
		Permission:            "run.jobs.getIamPolicy",
		Gcloud:                "run jobs VERB {name} --region={location} --project={project}",
		GcloudLacksConditions: true,
	},
	Attributes: commonAttributes.With(
		runtimeAttributes.Under("template.template"),
		probeHeaders.Under(jobLiveness),
		catalog.Attributes{
			"template.template.containers.ports": catalog.Unordered,
			jobLiveness:                          {Retired: "4.84.0"},
		},
	),
	Labels:        "labels",
	DefaultLabels: true,
	Status:        status,
	Updated:       "updateTime",
	Rules:         commonRules("template.template", jobMarks),
	Risks:         []catalog.Risk{binaryAuthorization},
	Owner:         owners.ByLabels,
	Audit: catalog.Audit{
		LoggedAs:   []string{"cloud_run_job", "audited_resource"},
		NameLabel:  "job_name",
		Unchanging: []string{".runjob", ".executions."},
		Changes:    catalog.LoggedBy("run.googleapis.com"),
	},
	Code: catalog.Code{File: "cloud_run", Tidy: tidyJob},
}

func tidyJob(d *catalog.Draft) {
	ignoreMarks(d, jobMarks)
	d.DropIf("launch_stage", "GA")
	d.DropIf("template.task_count", "1")
	d.DropIf("template.template.execution_environment", "EXECUTION_ENVIRONMENT_GEN2")
	d.DropIf("template.template.timeout", "600s")
}
