package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/types/schema"
)

// release is set by the release build.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); release == "" && ok && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(release, "dev")
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print driftscan's version and the provider versions that it knows",
		Example: "  driftscan version", Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Fprintf(a.stdout, "driftscan %s (%s, %s/%s)\nGoogle provider schemas: %s\n",
				version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, strings.Join(schema.Embedded, ", "))
		},
	}
}
