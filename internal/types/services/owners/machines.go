package owners

import (
	"strings"

	"driftscan/internal/base/value"
)

// machineLabels has the starts of the labels that services put on the Compute resources that they make.
// The services' own resources have them too, so they say nothing outside Compute.
var machineLabels = []struct{ start, owner string }{
	{"goog-gke-", "GKE"},
	{"goog-k8s-", "GKE"},
	{"goog-dataproc-", "Dataproc"},
	{"goog-dataflow-", "Dataflow"},
	{"dataflow_job_id", "Dataflow"},
	{"goog-caip-notebook", "Vertex AI Workbench"},
	{"goog-caip-managed-notebook", "Vertex AI Workbench"},
	{"notebooks-product", "Vertex AI Workbench"},
	{"goog-batch-", "Batch"},
	{"batch-job-id", "Batch"},
	{"goog-workstations", "Cloud Workstations"},
}

// OfMachine names the service whose labels a machine, a disk or a template has, or returns "".
func OfMachine(labelSets ...value.Value) string {
	for _, name := range value.Names(labelSets...) {
		for _, label := range machineLabels {
			if strings.HasPrefix(name, label.start) {
				return label.owner
			}
		}
	}
	return ""
}
