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

// settingsFile is .driftscan.yaml, or the file that --settings names.
type settingsFile struct {
	settings.Settings
	// named is the value of --settings.
	named string
	// applied has the flags that took their values from the file, and overruled those that the command line gives too.
	applied, overruled []string
}

func (f *settingsFile) path() string { return cmp.Or(f.named, settings.DefaultFile) }

func (f *settingsFile) gave(flag string) bool { return slices.Contains(f.applied, flag) }

// apply gives the flags that the command line leaves out their values from the file.
func (f *settingsFile) apply(command *cobra.Command) error {
	loaded, err := settings.Load(f.path())
	if f.named == "" && errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	f.Settings = *loaded
	isDecided := decidedByCommandLine(command)
	var problems []error
	for _, setting := range f.Flags {
		switch flag := command.Flags().Lookup(setting.Name); {
		case isDecided[setting.Name]:
			f.overruled = append(f.overruled, setting.Name)
		case flag != nil:
			f.applied = append(f.applied, setting.Name)
			problems = append(problems, setFlag(command.Flags(), flag, setting))
		}
	}
	return errors.Join(problems...)
}

// decidedByCommandLine returns the flags in which the file has no say.
func decidedByCommandLine(command *cobra.Command) map[string]bool {
	isDecided := map[string]bool{"output": command.Name() != "report"} // the file's outputs are reports
	command.Flags().Visit(func(flag *pflag.Flag) { isDecided[flag.Name] = true })
	for _, group := range rivals {
		if slices.ContainsFunc(group, command.Flags().Changed) {
			for _, rival := range group {
				isDecided[rival] = true
			}
		}
	}
	return isDecided
}

func setFlag(flags *pflag.FlagSet, flag *pflag.Flag, setting settings.Flag) error {
	if _, repeats := flag.Value.(pflag.SliceValue); flag.Changed && !repeats {
		return fmt.Errorf("%s takes one value, not a list", setting.Origin)
	}
	if flags.Set(setting.Name, setting.Value) != nil {
		return fmt.Errorf("%s: %q is not a valid %s", setting.Origin, setting.Value, flag.Value.Type())
	}
	return nil
}
