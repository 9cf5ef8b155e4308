package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"driftscan/internal/command/settings"
)

// rivals are flags that choose one thing between them, so that any on the command line beats all in the file.
var rivals = [][]string{{"project", "folder", "organization"}, {"source", "snapshot"}}

// applySettings gives the flags that the command line leaves out their values from the settings file.
func (f *scopeFlags) applySettings(command *cobra.Command) error {
	loaded, err := settings.Load(cmp.Or(f.settingsFile, settings.DefaultFile))
	if f.settingsFile == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	f.ignoreRules, f.stacks, f.accepted = loaded.Ignore, loaded.Stacks, loaded.Accepted
	given := map[string]bool{"output": command.Name() != "report"} // the file's outputs are reports
	command.Flags().Visit(func(flag *pflag.Flag) {
		given[flag.Name] = true
		for _, group := range rivals {
			for _, rival := range group {
				given[rival] = given[rival] || slices.Contains(group, flag.Name)
			}
		}
	})
	var problems []error
	for _, setting := range loaded.Flags {
		flag := command.Flags().Lookup(setting.Name)
		if given[setting.Name] {
			f.overruled = append(f.overruled, setting.Name)
		}
		if flag == nil || given[setting.Name] {
			continue
		}
		f.fromFile = append(f.fromFile, setting.Name)
		_, repeats := flag.Value.(pflag.SliceValue)
		if flag.Changed && !repeats {
			problems = append(problems, fmt.Errorf("%s takes one value, not a list", setting.Origin))
		} else if command.Flags().Set(setting.Name, setting.Value) != nil {
			const problem = "%s: %q is not a valid %s"
			problems = append(problems, fmt.Errorf(problem, setting.Origin, setting.Value, flag.Value.Type()))
		}
	}
	return errors.Join(problems...)
}
