package schema

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Releases are the provider releases whose schemas are embedded, one per major version, newest first.
var Releases = []string{"7.33.0", "6.49.2", "5.42.0"}

// Provider is a version of the Google provider, and the embedded release that stands for it.
type Provider struct {
	Major, Minor int
	Release      string
}

var newest, _ = ParseProvider(Releases[0])

// Newest returns the newest provider that we know.
func Newest() Provider { return newest }

var versionPattern = regexp.MustCompile(`^v?(\d{1,3})(?:\.(\d{1,4})(?:\.\d{1,4})?)?$`)

// ParseProvider reads a major version ("6") or a full one ("6.49.2").
func ParseProvider(version string) (Provider, error) {
	if match := versionPattern.FindStringSubmatch(version); match != nil {
		for _, release := range Releases {
			if known := strings.Split(release, "."); known[0] == match[1] {
				if match[2] == "" {
					match[2] = known[1]
				}
				major, _ := strconv.Atoi(match[1])
				minor, _ := strconv.Atoi(match[2])
				return Provider{Major: major, Minor: minor, Release: release}, nil
			}
		}
	}
	return Provider{}, fmt.Errorf("%q is not a provider version that driftscan can write for: give the major or full version of one like %s",
		version, strings.Join(Releases, ", "))
}

// Constraint admits this version, and later ones of its major.
func (p Provider) Constraint() string { return fmt.Sprintf("~> %d.%d", p.Major, p.Minor) }

// PredatesSchema reports whether the provider may lack arguments that the embedded schema has.
func (p Provider) PredatesSchema() bool {
	embedded, _ := ParseProvider(p.Release)
	return p.Minor < embedded.Minor
}
