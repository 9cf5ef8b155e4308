package backend

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/live/gcp"
)

// arguments are those of a backend block, as `terraform init` recorded them. An address that
// --state gives has none. They remember which were asked for, so that the rest can be named.
type arguments struct {
	block value.Value
	env   gcp.Env
	asked map[string]bool
	// isFromCode marks those that were read from the code instead. Only the harmless ones count.
	isFromCode bool
}

func newArguments(block value.Value, env gcp.Env) arguments {
	return arguments{block: block, env: env, asked: map[string]bool{}}
}

// harmless are the arguments that say where a state is and how it is stored. None of them sends credentials to
// another host, takes another identity or names a file to read.
var harmless = []string{
	"path", "workspace_dir", "bucket", "prefix", "key", "workspace_key_prefix", "storage_account_name",
	"container_name", "address", "hostname", "organization", "workspaces",
	"region", "encrypt", "kms_key_id", "kms_encryption_key", "acl", "use_lockfile", "dynamodb_table", "use_path_style",
	"force_path_style", "resource_group_name", "subscription_id", "use_azuread_auth", "snapshot",
}

func (a arguments) counts(path string) bool {
	name, _, _ := strings.Cut(path, ".")
	return !a.isFromCode || slices.Contains(harmless, name)
}

// withheld returns the arguments that are set, and do not count.
func (a arguments) withheld() []string {
	var names []string
	for _, argument := range a.block.Members() {
		if !a.counts(argument.Name) && !argument.Value.IsEmpty() {
			names = append(names, argument.Name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

// get returns the argument at a dotted path.
func (a arguments) get(path string) value.Value {
	a.asked[path] = true
	if !a.counts(path) {
		return value.Value{}
	}
	return a.block.At(path)
}

// text returns an argument, or else the first of its environment variables that is set.
func (a arguments) text(path string, variables ...string) string {
	fromEnv, _ := a.env.First(variables...)
	return cmp.Or(a.get(path).Text(), fromEnv)
}

// flag is text for a boolean.
func (a arguments) flag(path string, variables ...string) bool {
	argument := a.get(path)
	if argument.IsSet() {
		return argument.True()
	}
	fromEnv, _ := a.env.First(variables...)
	on, _ := strconv.ParseBool(fromEnv) // anything else is off
	return on
}

// skip marks arguments that make no difference to reading a state.
func (a arguments) skip(paths ...string) {
	for _, path := range paths {
		a.asked[path] = true
	}
}

// unused returns the arguments that are set, and were neither asked for nor skipped.
func (a arguments) unused() []string {
	return slices.Sorted(slices.Values(a.unusedIn("", a.block)))
}

func (a arguments) unusedIn(prefix string, block value.Value) []string {
	var paths []string
	for _, member := range block.Members() {
		path, argument := prefix+member.Name, member.Value
		if len(argument.Items()) == 1 && argument.First().Kind() == value.Object { // a nested block
			argument = argument.First()
		}
		switch {
		case a.asked[path] || argument.IsEmpty():
		case argument.Kind() == value.Object:
			paths = append(paths, a.unusedIn(path+".", argument)...)
		default:
			paths = append(paths, path)
		}
	}
	return paths
}

const maxSecretFileSize = 16 << 20

// textOrFile returns a setting that may be given either way, or "" if neither is.
func textOrFile(text, file string) (string, error) {
	if text != "" || file == "" {
		return text, nil
	}
	content, err := textio.ReadFile(textio.ExpandHome(file), maxSecretFileSize)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return strings.TrimSpace(string(content)), nil
}
