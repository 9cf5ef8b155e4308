package tfconfig

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftscan/internal/base/terminal"
	"driftscan/internal/state/tfstate"
)

// CLI says how to run Terraform or OpenTofu on one state. Its zero value is Terraform in the working folder.
type CLI struct {
	Tofu bool
	// Terragrunt is set for a unit. It runs `init` by itself, and Terraform in a copy of the code.
	Terragrunt bool
	// Folder is the root module's, if that is known.
	Folder string
	// Workspace is the state's, if it has to be named.
	Workspace string
	// NeedsInit is set if a command must start with `init`. BackendFile is then what that is given, if anything.
	NeedsInit   bool
	BackendFile string
	// StateFile is set for a local state that is not where the folder's backend has it.
	StateFile string
	// LacksState is set if Terraform would not find the state from the folder, and so would create everything again.
	LacksState bool
}

// Program returns the name of the executable.
func (c CLI) Program() string {
	if c.Terragrunt {
		return "terragrunt"
	}
	if c.Tofu {
		return "tofu"
	}
	return "terraform"
}

// Command returns a command line that works from the working folder.
func (c CLI) Command(args ...string) string {
	if c.StateFile != "" {
		words := slices.IndexFunc(args, func(arg string) bool { return arg != "state" }) + 1
		args = slices.Insert(slices.Clone(args), words, "-state="+c.Path(c.StateFile))
	}
	line := c.bare(args...)
	if c.Workspace != "" {
		line = "TF_WORKSPACE=" + terminal.ShellQuote(c.Workspace) + " " + line
	}
	switch {
	case c.BackendFile != "":
		return c.bare("init", "-reconfigure", "-backend-config="+c.Path(c.BackendFile)) + " && " + line
	case c.NeedsInit && !c.Terragrunt:
		return c.bare("init") + " && " + line
	default:
		return line
	}
}

// bare is Command for what needs no backend and no workspace.
func (c CLI) bare(args ...string) string {
	isElsewhere := c.Folder != "" && c.Folder != "."
	switch {
	case c.Terragrunt && isElsewhere:
		args = append([]string{"run", "--working-dir=" + c.Folder, "--"}, args...)
	case c.Terragrunt:
		args = append([]string{"run", "--"}, args...)
	case isElsewhere:
		args = append([]string{"-chdir=" + c.Folder}, args...)
	}
	return terminal.CommandLine(c.Program(), args)
}

// Install returns the command that installs the modules.
func (c CLI) Install() string {
	if c.Terragrunt {
		return c.bare("init")
	}
	return c.bare("get")
}

// Path names a file as the program needs it, which runs in the root module's folder.
func (c CLI) Path(file string) string {
	from, _ := filepath.Abs(c.Folder) // only a working folder that is gone fails
	to, _ := filepath.Abs(file)
	relative, err := filepath.Rel(from, to)
	if err != nil || filepath.IsAbs(file) || c.Terragrunt {
		return to
	}
	return filepath.ToSlash(relative)
}

// CLIFor returns how to run commands on a state. config is its code, or nil.
func CLIFor(state *tfstate.State, config *Config, getenv func(string) string) CLI {
	folder, workspace := placeOf(state.Source)
	if config != nil {
		folder = config.Folder
	} else if !HasCode(folder) {
		folder = "."
	}
	if workspace == DefaultWorkspace && SelectedWorkspace(folder, getenv) == DefaultWorkspace {
		workspace = ""
	}
	isUnit := config != nil && config.Unit != nil
	return CLI{Tofu: UsesTofu(folder, state.ByTofu), Terragrunt: isUnit, Folder: folder, Workspace: workspace}
}

var (
	localWorkspace  = regexp.MustCompile(`^(.*/)?terraform\.tfstate\.d/([^/]+)/terraform\.tfstate$`)
	remoteWorkspace = regexp.MustCompile(
		`^gs://.*/([^/]+)\.tfstate$|^s3://[^/]+/env:/([^/]+)/|^azblob://.*env:([^/]+)$`)
)

// placeOf reads a state's folder and workspace from where a backend would put it. Either is "" if that does not tell.
func placeOf(source string) (folder, workspace string) {
	match := remoteWorkspace.FindStringSubmatch(source)
	if match != nil {
		if path.Base(source) == "terraform.tfstate" && match[1] != "" { // a copy, not a workspace of that name
			return "", ""
		}
		return "", cmp.Or(match[1:]...)
	}
	if strings.Contains(source, "://") {
		return "", ""
	}
	match = localWorkspace.FindStringSubmatch(source)
	if match != nil {
		return filepath.Clean(match[1]), match[2]
	}
	if path.Base(source) == "terraform.tfstate" {
		return filepath.Dir(source), DefaultWorkspace
	}
	return "", ""
}

// UsesTofu reports whether a folder is OpenTofu's, by its files or its lock file.
// If they do not tell, it returns otherwise.
func UsesTofu(folder string, otherwise bool) bool {
	locks := locksIn(folder)
	lockedFrom := func(host string) bool {
		return slices.ContainsFunc(locks, func(lock Lock) bool { return strings.Contains(lock.Source, host) })
	}
	switch {
	case hasFiles(folder, ".tofu"), lockedFrom("opentofu.org/"):
		return true
	case lockedFrom("terraform.io/"):
		return false
	default:
		return otherwise
	}
}

// CLIToken returns the token that a CLI configuration or credentials file has for a host, or "".
func CLIToken(path, host string) string {
	for _, block := range labelledBlocks(path, "credentials") {
		if block.Labels[0] == host {
			return literalArgument(block, "token")
		}
	}
	return ""
}

// CLISetting returns a plain setting of a CLI configuration file, or "".
func CLISetting(path, name string) string {
	body, err := NewFiles().Assignments(path)
	if err != nil || body.Attributes[name] == nil {
		return ""
	}
	return constant(body.Attributes[name].Expr)
}
