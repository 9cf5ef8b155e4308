package backend

import (
	"errors"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const globCharacters = "*?[{"

var errBadGlob = errors.New("it is not a valid glob")

func isGlob(pattern string) bool { return strings.ContainsAny(pattern, globCharacters) }

// isStateName also takes Azure's name for a workspace's state, KEYenv:WORKSPACE.
func isStateName(name string) bool {
	return strings.HasSuffix(name, ".tfstate") || strings.Contains(name, ".tfstateenv:")
}

// matches takes a glob for the states in the folders that it matches, too.
func matches(glob, name string) bool {
	isStateInFolder := isStateName(name) && doublestar.MatchUnvalidated(glob+"/**", name)
	return isStateInFolder || doublestar.MatchUnvalidated(glob, name)
}

// wanted reports whether a search takes a file.
// A glob may pick other names than *.tfstate by spelling their ending out.
func (l *Loader) wanted(name, glob string) bool {
	if strings.HasSuffix(name, ".backup") || strings.HasSuffix(name, ".tflock") {
		return false
	}
	if strings.HasSuffix(name, "/") || strings.Contains("/"+name, "/.terraform/") {
		return false
	}
	endingSpelledOut := glob != "" && !strings.HasSuffix(glob, "*") && !strings.HasSuffix(glob, "/")
	isTakenForState := isStateName(path.Base(name)) || endingSpelledOut
	return isTakenForState && !l.Excludes(name)
}

// Excludes reports whether a pattern names any tail of the path, or of a folder above it.
func (l *Loader) Excludes(name string) bool {
	for _, pattern := range l.Exclude {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		for _, form := range []string{pattern, pattern + "/**", "**/" + pattern, "**/" + pattern + "/**"} {
			if doublestar.MatchUnvalidated(form, name) {
				return true
			}
		}
	}
	return false
}
