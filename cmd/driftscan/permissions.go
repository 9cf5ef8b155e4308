package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"driftscan/internal/base/terminal"
	"driftscan/internal/types/permissions"
)

func (a *app) permissionsCommand() *cobra.Command {
	var scope scopeFlags
	command := &cobra.Command{
		Use:   "permissions",
		Short: "Print the APIs and permissions that a scan needs",
		Long: `Print the APIs that a scan of the chosen types calls, and the permissions that it needs in each
project. Those of folders and organizations are needed there instead, for their grants. It makes
no request. Reading states, --who, --source=assets and --folder need more: see docs/ci.md.`,
		Example: `  driftscan permissions --all
  driftscan permissions --type google_storage_bucket --type google_storage_bucket_iam_member
  driftscan permissions --all | awk 'NR > 1 { print $2 }'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return a.printPermissions(&scope) },
	}
	scope.registerTypes(command)
	scope.registerSettings(command)
	return command
}

func (a *app) printPermissions(scope *scopeFlags) error {
	if err := scope.checkTypes(); err != nil {
		return err
	}
	apis := permissions.For(scope.scope().WantedTypes())
	if scope.discover {
		apis = permissions.WithDiscover(apis)
	}
	rows := [][]string{{"API", "PERMISSION"}}
	for _, api := range apis {
		for _, permission := range api.Permissions {
			rows = append(rows, []string{api.Name, permission})
		}
	}
	if _, err := fmt.Fprintln(a.stdout, strings.Join(terminal.Grid(rows), "\n")); err != nil {
		return err
	}
	required := permissions.MustBeEnabled(apis)
	if len(required) > 0 {
		fmt.Fprintf(a.stderr, "\nThese must be enabled: %s.\n", strings.Join(required, ", "))
	}
	return nil
}
