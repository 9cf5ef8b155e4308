package tfconfig

import (
	"crypto/sha1" //nolint:gosec // Terragrunt names its copies so
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
)

// Terragrunt's own files and folders.
const (
	UnitFile       = "terragrunt.hcl"
	stackFile      = "terragrunt.stack.hcl"
	cacheFolder    = ".terragrunt-cache"
	generatedUnits = ".terragrunt-stack"
)

// Unit is what a Terragrunt unit's files say of its root module. Its inputs are worked out with the rest of the code.
type Unit struct {
	// Source is terraform.source, or "" if the unit's folder has all its code.
	Source string
	// BackendKind and BackendArguments are those of remote_state.
	BackendKind      string
	BackendArguments value.Value
	Generated        []Generated
	// Paths has all the files that it is read from, and Includes those that it includes.
	Paths, Includes []string
	// Dependencies has the folders of the units whose outputs it takes.
	Dependencies []string
	// Outputs has the outputs in those units' states, by folder. Whoever reads the states fills it in.
	Outputs map[string]value.Value

	// HidesSource, HidesCode and HidesVariables say that its source, a generated file of code,
	// or one of variables could not be worked out.
	HidesSource, HidesCode, HidesVariables bool
}

// Generated is the file of a generate block.
type Generated struct {
	Name, Text string
	// Yields is set if a file of that name stays as it is.
	Yields bool
}

// UnitReader works out the unit in a folder. That takes evaluating, so the eval package has it.
type UnitReader func(folder string, files *Files) (*Unit, error)

// NewFilesWithUnits is NewFiles for code that may be Terragrunt's.
func NewFilesWithUnits(read UnitReader) *Files {
	files := NewFiles()
	files.readUnit = read
	return files
}

// IsUnit reports whether a folder has a terragrunt.hcl.
func IsUnit(folder string) bool { return hasFile(folder, UnitFile) }

func hasFile(folder, name string) bool {
	info, err := os.Stat(filepath.Join(folder, name))
	return err == nil && !info.IsDir()
}

// mayBeRoot reports whether a folder has Terraform's code or Terragrunt's.
func mayBeRoot(folder string) bool {
	return HasCode(folder) || IsUnit(folder) || hasFile(folder, stackFile) || hasFile(folder, UnitFile+".json")
}

// hasUnitsBelow is true of the folder of a terragrunt.hcl that is there to be included.
func hasUnitsBelow(start string) (has bool) {
	_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil //nolint:nilerr // what cannot be read is no unit
		case !entry.IsDir() || path == start:
		case isHidden(entry.Name()):
			return fs.SkipDir
		case IsUnit(path):
			has = true
			return fs.SkipAll
		}
		return nil
	})
	return has
}

// unitIn returns nil for a plain root module.
func (f *Files) unitIn(folder string) (*Unit, error) {
	switch {
	case f.readUnit == nil:
		return nil, nil
	case IsUnit(folder):
		return f.readUnit(folder, f)
	case hasFile(folder, stackFile):
		const problem = "driftscan does not expand %s: run `terragrunt stack generate` there, and add --config %s"
		return nil, fmt.Errorf(problem, stackFile, filepath.ToSlash(filepath.Join(folder, generatedUnits)))
	case hasFile(folder, UnitFile+".json"):
		return nil, errors.New("driftscan reads Terragrunt's files only in HCL: name this unit's state with --state")
	default:
		return nil, nil
	}
}

// LacksCode reports whether the root module may have more than was read, as when a unit's source is not downloaded.
func (c *Config) LacksCode() bool {
	if c.Unit == nil {
		return false
	}
	return c.LacksSource || c.Unit.HidesCode
}

// Locate returns the file that the root module finds at a relative path. A unit's files lie over those of its source.
func (c *Config) Locate(path string) string {
	own := filepath.Join(c.Folder, filepath.FromSlash(path))
	if c.Unit == nil || c.root == nil {
		return own
	}
	if found := c.root.pathOf[filepath.Clean(path)]; found != "" {
		return found
	}
	if _, err := os.Stat(own); err == nil && filepath.IsLocal(path) && filepath.Clean(path) != "." {
		return own
	}
	return filepath.Join(c.root.Folder, filepath.FromSlash(path))
}

// isTerragruntsCopy is true of what Terragrunt downloads or generates, and would write again.
func isTerragruntsCopy(path string) bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), func(name string) bool {
		return name == cacheFolder || name == generatedUnits
	})
}

// splitSource returns what Terragrunt downloads, the module's folder in that, and the query that picks a version.
func splitSource(source string) (address, below, query string) {
	address, query, _ = strings.Cut(source, "?")
	start := 0
	if scheme := strings.Index(address, "://"); scheme >= 0 {
		start = scheme + len("://")
	}
	before, below, _ := strings.Cut(address[start:], "//")
	return address[:start] + before, below, query
}

// placeUnit returns the folder with a unit's module, and the copy in which Terragrunt has run. Either may be "".
func (c *Config) placeUnit() (module, working string) {
	address, below, query := splitSource(c.Unit.Source)
	if !filepath.IsAbs(address) {
		address = filepath.Join(c.Folder, address)
	}
	_, err := os.Stat(address)
	isLocal := err == nil || strings.HasPrefix(c.Unit.Source, ".") || filepath.IsAbs(c.Unit.Source)
	cache := filepath.Join(c.Folder, cacheFolder)
	copies, _ := doublestar.Glob(os.DirFS(cache), "*/*/.terragrunt-source-version") // a fresh clone has none
	copies = slices.DeleteFunc(copies, func(versionFile string) bool {
		return !isLocal && !isVersion(filepath.Join(cache, versionFile), query)
	})
	if len(copies) > 0 { // an earlier source leaves its copy behind
		byAge := func(a, b string) int { return modified(cache, a).Compare(modified(cache, b)) }
		working = filepath.Join(cache, filepath.Dir(slices.MaxFunc(copies, byAge)), below)
	}
	switch {
	case c.Unit.HidesSource:
		return "", ""
	case isLocal:
		return c.Near(filepath.Join(address, below)), working
	default:
		return working, working
	}
}

func modified(folder, file string) time.Time {
	info, err := os.Stat(filepath.Join(folder, file))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// isVersion keeps a copy that was downloaded for another ref from passing for the code.
func isVersion(versionFile, query string) bool {
	recorded, _ := textio.ReadFile(versionFile, maxFileSize) // one that cannot be read is no version
	parameters, _ := url.ParseQuery(query)                   // nor is a malformed query
	digest := sha1.Sum([]byte(parameters.Encode()))          //nolint:gosec // see the import
	return strings.TrimSpace(string(recorded)) == base64.RawURLEncoding.EncodeToString(digest[:])
}
