package toolchain

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The versions of Terraform and OpenTofu that the project is tested with.
var cores = map[string]string{"terraform": "terraform=1.15.5", "tofu": "opentofu=1.11.5"}

// Terraform is Terraform or OpenTofu with one release of the Google provider and no registry.
type Terraform struct {
	Binary string
	Mirror string // the folder that holds the provider
	// Env is added to the environment of every run.
	Env []string
}

// NewTerraform installs core, which is "terraform" or "tofu", and the provider.
func NewTerraform(core, providerVersion string) (*Terraform, error) {
	providerPrefix, err := Install("terraform-provider-google=" + providerVersion)
	if err != nil {
		return nil, err
	}
	return newTerraform(core, providerPrefix)
}

// NewTerraformWith is NewTerraform for a provider that is at hand as a program. It makes a mirror in folder.
func NewTerraformWith(core, program, providerVersion, folder string) (*Terraform, error) {
	platform := runtime.GOOS + "_" + runtime.GOARCH
	place := filepath.Join(folder, "plugins", "registry.terraform.io", "hashicorp", "google", providerVersion, platform)
	if err := os.MkdirAll(place, 0o750); err != nil {
		return nil, err
	}
	if err := os.Symlink(program, filepath.Join(place, "terraform-provider-google_v"+providerVersion)); err != nil {
		return nil, err
	}
	return newTerraform(core, folder)
}

func newTerraform(core, providerPrefix string) (*Terraform, error) {
	corePrefix, err := Install(cores[core])
	if err != nil {
		return nil, err
	}
	mirror := filepath.Join(providerPrefix, "plugins")
	if err := mirrorForTofu(mirror); err != nil {
		return nil, err
	}
	config := filepath.Join(providerPrefix, "cli.tfrc")
	content := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror)
	if err := os.WriteFile(config, []byte(content), 0o600); err != nil {
		return nil, err
	}
	return &Terraform{
		Binary: filepath.Join(corePrefix, "bin", core),
		Mirror: mirror,
		Env: []string{
			"TF_CLI_CONFIG_FILE=" + config, "CHECKPOINT_DISABLE=1",
			"TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color",
		},
	}, nil
}

// mirrorForTofu links the provider in under the name that OpenTofu looks for.
// OpenTofu follows only a link to a package's own folder.
func mirrorForTofu(mirror string) error {
	packages, err := filepath.Glob(filepath.Join(mirror, "registry.terraform.io", "*", "*", "*", "*"))
	if err != nil {
		return err
	}
	for _, folder := range packages {
		link := strings.Replace(folder, "registry.terraform.io", "registry.opentofu.org", 1)
		if err := os.MkdirAll(filepath.Dir(link), 0o750); err != nil {
			return err
		}
		if err := os.Symlink(folder, link); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// Run runs a command in dir and returns its standard output.
func (t *Terraform) Run(dir string, args ...string) ([]byte, error) {
	command := exec.Command(t.Binary, args...)
	var stderr bytes.Buffer
	command.Dir = dir
	command.Env = append(CleanEnv(), t.Env...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		return out, fmt.Errorf("%s %s: %w\n%s%s", filepath.Base(t.Binary), strings.Join(args, " "), err, &stderr, out)
	}
	return out, nil
}

// InitEmpty makes dir a module that only requires the provider.
func (t *Terraform) InitEmpty(dir string) error {
	const versions = "terraform {\n  required_providers {\n    google = { source = \"hashicorp/google\" }\n  }\n}\n"
	if err := os.WriteFile(filepath.Join(dir, "versions.tf"), []byte(versions), 0o600); err != nil {
		return err
	}
	_, err := t.Run(dir, "init")
	return err
}

// cloudPrefixes begin the names of the variables that hold credentials and endpoints.
var cloudPrefixes = []string{"GOOGLE", "GCLOUD", "GCE", "CLOUDSDK", "AWS", "ARM", "AZURE", "TF"}

// CleanEnv returns the environment without the developer's own credentials, endpoints and proxies.
func CleanEnv() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		prefix, _, _ := strings.Cut(name, "_")
		return slices.Contains(cloudPrefixes, prefix) || strings.HasSuffix(name, "_PROXY")
	})
}
