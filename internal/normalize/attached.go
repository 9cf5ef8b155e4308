package normalize

import "driftscan/internal/resource"

func init() {
	specs[resource.AttachedCluster] = &Spec{Rules: []Rule{
		foreignEntries("annotation", "annotations", "effective_annotations"),
		{Name: "logging-components-left-to-google", Paths: []string{"logging_config"}, Hides: added},
	}}
}
