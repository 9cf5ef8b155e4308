// Package codeowners says who owns a stack, by its repository's CODEOWNERS file.
package codeowners

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/hmarr/codeowners"

	"driftscan/internal/base/textio"
	"driftscan/internal/code/stack"
	"driftscan/internal/code/tfconfig"
)

// maxFileSize is GitHub's limit.
const maxFileSize = 3 << 20

// places are GitHub's in its order, and then GitLab's own. The first file counts.
var places = []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"}

// anyOwner takes GitLab's nested groups too, which the library's own matchers refuse.
var anyOwner = codeowners.OwnerMatchFunc(func(name string) (codeowners.Owner, error) {
	if !strings.Contains(name, "@") {
		return codeowners.Owner{}, codeowners.ErrNoMatch
	}
	return codeowners.Owner{Value: name}, nil
})

// ByStack returns the owners of the stacks that have code, by their names. A fault in a file is only a warning.
func ByStack(stacks []*stack.Stack, warn func(string)) map[string][]string {
	owners, rules := map[string][]string{}, map[string]codeowners.Ruleset{}
	for _, s := range stacks {
		if s.Config == nil {
			continue
		}
		repository := tfconfig.Repository(s.Config.Folder)
		if _, isRead := rules[repository]; !isRead {
			rules[repository] = read(repository, warn)
		}
		// Rules are about files, so one stands for the folder.
		file := "main.tf"
		if s.Config.Unit != nil {
			file = "terragrunt.hcl"
		}
		folder, _ := filepath.Rel(repository, tfconfig.Resolved(s.Config.Folder)) // the repository holds it
		owners[s.Name] = ownersOf(rules[repository], filepath.Join(folder, file))
	}
	return owners
}

func ownersOf(rules codeowners.Ruleset, file string) []string {
	rule, _ := rules.Match(filepath.ToSlash(file)) // only compiling a pattern fails
	if rule == nil {
		return nil
	}
	var names []string
	for _, owner := range rule.Owners {
		names = append(names, owner.Value)
	}
	return names
}

func read(repository string, warn func(string)) codeowners.Ruleset {
	for _, place := range places {
		content, err := textio.ReadFile(filepath.Join(repository, place), maxFileSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			warn(fmt.Sprintf("findings have no owners, since %s could not be read: %v", place, err))
		}
		rules, skipped := parse(string(content))
		if len(skipped) > 0 {
			const warning = "%s:%d: this is no pattern with owners, so it is skipped (%d in the file)"
			warn(fmt.Sprintf(warning, place, skipped[0], len(skipped)))
		}
		return rules
	}
	return nil
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// parse takes one line at a time, so that a bad one spoils no other. It returns the numbers of those.
func parse(content string) (rules codeowners.Ruleset, skipped []int) {
	matchers := codeowners.WithOwnerMatchers([]codeowners.OwnerMatcher{anyOwner})
	for i, line := range lineEnd.Split(content, -1) {
		rule, err := codeowners.ParseFile(strings.NewReader(line), matchers)
		isBareSlash := len(rule) == 1 && rule[0].RawPattern() == "/" // it names no file, and the library panics on it
		if err != nil || isBareSlash {
			skipped = append(skipped, i+1)
			continue
		}
		rules = append(rules, rule...)
	}
	return rules, skipped
}
