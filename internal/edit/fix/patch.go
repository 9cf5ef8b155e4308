package fix

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/eval"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/schema"
	"driftscan/internal/types/secrecy"
)

// File is a file's bytes before and after the edits.
type File = textio.Replacement

// Patch returns the edits as a unified diff.
func Patch(files []File) string {
	var patch strings.Builder
	for _, file := range files {
		before, after := "a/"+file.Name, "b/"+file.Name
		if file.IsNew {
			before = "/dev/null"
		}
		if file.IsGone {
			after = "/dev/null"
		}
		_, hunks, _ := bytes.Cut(diff.Diff(before, file.Before, after, file.After), []byte("\n"))
		patch.Write(hunks)
	}
	return patch.String()
}

// PatchForReport is Patch without the hunks that show a secret on any of their lines. It counts those.
func PatchForReport(
	outcome *Outcome, types *catalog.Catalog, schemas map[string]*schema.Field, code []*eval.Evaluation,
) (shown string, hidden int) {
	secrets := new(secrecy.Texts)
	for _, kept := range outcome.Kept {
		if kept.Action == Keep {
			kept.Result.Secrecy().Collect(secrets, kept.Field, kept.Got)
		}
	}
	for _, evaluation := range code {
		evaluation.CollectSecrets(secrets)
		for _, instance := range evaluation.Instances {
			if t := types.Find(instance.Type); t != nil {
				rules := secrecy.Rules{Type: t, Marked: instance.Sensitive}
				rules.Collect(secrets, cmp.Or(schemas[t.Name], t.Schema()), instance.Arguments)
			}
		}
	}
	const hunkStart = "\n@@ "
	var patch strings.Builder
	for _, file := range outcome.Files {
		parts := strings.Split(strings.TrimSuffix(Patch([]File{file}), "\n"), hunkStart)
		safe := slices.DeleteFunc(parts[1:], secrets.InHunksOf(string(file.Before), string(file.After)))
		hidden += len(parts[1:]) - len(safe)
		if len(safe) > 0 {
			patch.WriteString(parts[0] + hunkStart + strings.Join(safe, hunkStart) + "\n")
		}
	}
	return patch.String(), hidden
}
