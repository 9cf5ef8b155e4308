package run

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"driftscan/internal/terraform/tfconfig"
)

// loadConfigs reads the root modules that --config names, and reports all that are bad.
func loadConfigs(flags []string, getenv func(string) string) ([]*tfconfig.Config, error) {
	var configs []*tfconfig.Config
	var problems []error
	for _, flag := range flags {
		folder, states, _ := strings.Cut(flag, "=")
		config, err := tfconfig.Load(filepath.Clean(folder), cmp.Or(getenv("TF_DATA_DIR"), ".terraform"))
		if err != nil {
			problems = append(problems, err)
			continue
		}
		config.States = states
		configs = append(configs, config)
	}
	return configs, errors.Join(problems...)
}
