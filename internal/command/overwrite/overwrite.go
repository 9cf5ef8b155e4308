// Package overwrite keeps a slip of the hand in --output from destroying a state, code or an input.
package overwrite

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"driftscan/internal/base/textio"
)

// The formats that a later run reads back.
const (
	Snapshot   = "snapshot"
	jsonReport = "json"
)

// Inputs are the files that a run reads.
type Inputs struct {
	// Baseline may be renewed by a JSON report.
	Baseline string
	// History may not exist yet.
	History string
	Files   []string
}

// Check returns why a file of the given format must not be written to path. It is meant for before the scan.
func Check(path, format string, inputs Inputs) error {
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("--output %s: there is no folder %s: create it first", path, filepath.Dir(path))
	}
	info, err := os.Stat(path)
	exists := err == nil // any other fault shows when the file is written
	isFolder := exists && info.IsDir()
	switch {
	case path == "" || isFolder:
		return fmt.Errorf("--output %q is not the name of a file", path)
	case SamePlace(path, inputs.History):
		return fmt.Errorf("--output %s is the history too: choose another file", path)
	case !exists || textio.IsStream(path):
		return nil
	}
	what := precious(path, format, inputs)
	if what != "" {
		return fmt.Errorf("--output %s is %s, which driftscan never overwrites: choose another file", path, what)
	}
	return nil
}

// sameFile reports whether two paths lead to one existing file.
func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// SamePlace reports whether two paths lead to one file, which may not exist yet.
func SamePlace(a, b string) bool {
	hasSameName := a != "" && b != "" && filepath.Base(a) == filepath.Base(b)
	hasSamePath := hasSameName && sameFile(filepath.Dir(a), filepath.Dir(b))
	return hasSamePath || sameFile(a, b)
}

// A file is known by its name or by how it starts, so that one is spared that cannot be parsed.
var (
	stateName    = regexp.MustCompile(`(?i)\.tfstate(\.(\d+\.)?backup|env:.*)?$`)
	codeName     = regexp.MustCompile(`(?i)(\.(tf|tofu|tfvars)(\.json)?|\.hcl|\.tfbackend|\.tfplan)$`)
	settingsName = regexp.MustCompile(`^(\.drift(ignore|scan\.yaml)|CODEOWNERS)$`)

	snapshotStart = regexp.MustCompile(`^\s*\{\s*"driftscan_snapshot"`)
	reportStart   = regexp.MustCompile(`^\s*\{\s*"(format_version"\s*:\s*"[\d.]+"\s*,\s*")?` +
		`(baseline|complete|scanned_at)"\s*:`)
	historyStart = regexp.MustCompile(`^\s*\{\s*"driftscan_history"`)
	sarifStart   = regexp.MustCompile(`^\s*\{\s*"\$schema"`)
	jsonStart    = regexp.MustCompile(`^\s*[{\[]`)
	stateMarks   = regexp.MustCompile(`"(lineage|terraform_version|encrypted_data|serial|instances)"\s*:|` +
		`^\s*\{\s*"version"\s*:\s*\d`)
	exportMarks = regexp.MustCompile(`"(asset_type|assetType)"\s*:`)
	keyMarks    = regexp.MustCompile(`"(private_key|refresh_token|credential_source)"\s*:`)
)

// precious says what an existing file is, if it is not to be replaced.
func precious(path, format string, inputs Inputs) string {
	name := filepath.Base(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		name = filepath.Base(target)
	}
	isInput := slices.ContainsFunc(inputs.Files, func(input string) bool { return sameFile(path, input) })
	switch {
	case stateName.MatchString(name):
		return "a Terraform state"
	case codeName.MatchString(name):
		return "a Terraform file"
	case isInput || settingsName.MatchString(name):
		return "an input of driftscan's"
	case format != jsonReport && sameFile(path, inputs.Baseline):
		return "the baseline"
	default:
		return preciousContent(startOf(path), name, format)
	}
}

func preciousContent(start []byte, name, format string) string {
	switch {
	case !jsonStart.Match(start) || sarifStart.Match(start):
		return ""
	case snapshotStart.Match(start):
		if format == Snapshot {
			return ""
		}
		return "a snapshot"
	case historyStart.Match(start):
		return "a history"
	case reportStart.Match(start):
		if format == jsonReport || filepath.Ext(name) != ".json" {
			return ""
		}
		return "a JSON report, and so perhaps a baseline"
	case exportMarks.Match(start) && format != Snapshot:
		return "an asset export"
	case stateMarks.Match(start) && !exportMarks.Match(start):
		return "a Terraform state or plan"
	case keyMarks.Match(start):
		return "a file of credentials"
	default:
		return ""
	}
}

func startOf(path string) []byte {
	const enough = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	start, _ := io.ReadAll(textio.Decode(io.LimitReader(file, enough), enough))
	return start
}
