package normalize

import (
	"fmt"
	"strings"

	"driftscan/internal/readers"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

func init() {
	specs[resource.Function] = &Spec{
		Prepare: archiveReplacedByUpload,
		Rules: append(labelRules("labels"), Rule{
			Name: "trigger-resource-short-name", Paths: []string{"event_trigger.resource"}, Hides: sameTriggerResource,
		}),
		Notes: func(p Pair) []string {
			return moved(p.At("version_id"), func(from, to string) string {
				return fmt.Sprintf("the function was redeployed, perhaps with other code: version %s is now %s", from, to)
			})
		},
		Keys:     map[string]string{"secret_environment_variables": "key", "secret_volumes": "mount_path", "secret_volumes.versions": "path"},
		Switches: []string{"on_deploy_update_policy"},
		Secrets:  []string{"environment_variables", "build_environment_variables"},
		Owned:    defaultLabels,
	}
	specs[resource.Function2] = &Spec{
		Rules: append(labelRules("labels"),
			Rule{Name: "log-execution-id", Paths: []string{"service_config.environment_variables"}, Hides: func(d Difference) bool {
				return d.Key == "LOG_EXECUTION_ID" && added(d)
			}},
			Rule{Name: "generation-never-read", Paths: []string{"build_config.source.storage_source.generation"}, Hides: func(d Difference) bool {
				return added(d) && d.Parent.State.Exists()
			}},
			// Google builds from its own copy of the archive, and reports that one.
			Rule{Name: "source-copied-by-google", Paths: []string{"build_config.source.storage_source"}, Hides: func(d Difference) bool {
				return !d.State.IsEmpty() && d.Parent.Live.Exists()
			}},
		),
		Notes: func(p Pair) []string {
			return moved(p.At("build_config.build"), func(_, to string) string {
				return "the function was redeployed, perhaps with other code: its build is now " + resource.LastSegment(to)
			})
		},
		Keys: map[string]string{
			"event_trigger.event_filters":                 "attribute",
			"service_config.secret_environment_variables": "key",
			"service_config.secret_volumes":               "mount_path",
			"service_config.secret_volumes.versions":      "path",
		},
		Switches: []string{"build_config.on_deploy_update_policy"},
		Secrets:  []string{"build_config.environment_variables", "service_config.environment_variables"},
		Owned:    defaultLabels,
	}
}

// archiveReplacedByUpload shows a deploy from someone's machine. The provider misses it, since it
// keeps the state's archive when the API names none.
func archiveReplacedByUpload(p Pair) Pair {
	if p.Live.Get("source_archive_object").WhyUnknown() == readers.Uploaded {
		p.Live = p.Live.With("source_archive_object", value.Value{}).With("source_archive_bucket", value.NewUnknown(""))
	}
	return p
}

// sameTriggerResource takes projects/P/KIND/X, and a Firestore document's long path, for X.
func sameTriggerResource(d Difference) bool {
	return d.either(func(short, long value.Value) bool {
		parts := strings.SplitN(long.Text(), "/", 4)
		return len(parts) == 4 && parts[0] == "projects" &&
			strings.TrimPrefix(parts[3], "(default)/documents/") == strings.TrimPrefix(short.Text(), "/")
	})
}
