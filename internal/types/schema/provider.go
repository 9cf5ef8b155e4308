package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Releases are the provider releases that the tests install, one per major version, newest first.
// driftscan writes code for these, and for Latest.
var Releases = []string{"7.33.0", "6.49.2", "5.42.0"}

// Latest is the newest release that driftscan knows. It is of the same major version as the first of Releases.
const Latest = "7.45.0"

// Embedded are all the releases whose schemas are embedded, newest first. The last serves only to read states.
var Embedded = slices.Concat([]string{Latest}, Releases, []string{"4.84.0"})

// Provider is a version of the Google provider, and the embedded release that stands for it.
type Provider struct {
	Major, Minor int
	Release      string
}

// Newest returns the newest of Releases, which code is written for unless another is asked for.
func Newest() Provider { return providerOf(Releases[0]) }

func providerOf(release string) Provider {
	major, rest, _ := strings.Cut(release, ".")
	minor, _, _ := strings.Cut(rest, ".")
	provider := Provider{Release: release}
	provider.Major, _ = strconv.Atoi(major)
	provider.Minor, _ = strconv.Atoi(minor)
	return provider
}

var versionPattern = regexp.MustCompile(`^v?(\d{1,3})(?:\.(\d{1,4})(?:\.\d{1,4})?)?$`)

// ParseProvider reads a major version ("6") or a full one ("6.49.2") that driftscan can write for.
func ParseProvider(version string) (Provider, error) {
	match := versionPattern.FindStringSubmatch(version)
	for _, release := range Releases {
		provider := providerOf(release)
		if match == nil || match[1] != strconv.Itoa(provider.Major) {
			continue
		}
		if match[2] != "" {
			provider.Minor, _ = strconv.Atoi(match[2])
		}
		latest := providerOf(Latest)
		if provider.Major == latest.Major && provider.Minor >= latest.Minor {
			provider.Release = Latest
		}
		return provider, nil
	}
	return Provider{}, fmt.Errorf(
		"%q is not a provider version that driftscan can write for: give the major or full version of one like %s",
		version, strings.Join(Releases, ", "))
}

// ParseNewer reads the version of a provider whose major is newer than any that we know.
// The newest release stands for it.
func ParseNewer(version string) (Provider, bool) {
	provider := providerOf(version)
	provider.Release = Latest
	return provider, versionPattern.MatchString(version) && provider.Major > Newest().Major
}

// IsUnknownMajor reports whether a version is of a major that no embedded release has. Its defaults may be others.
func IsUnknownMajor(version string) bool {
	major := providerOf(version).Major
	hasIt := func(release string) bool { return providerOf(release).Major == major }
	return major > 0 && !slices.ContainsFunc(Embedded, hasIt)
}

// Constraint admits this version, and later ones of its major.
func (p Provider) Constraint() string { return fmt.Sprintf("~> %d.%d", p.Major, p.Minor) }

// PredatesSchema reports whether the provider may lack arguments that the embedded schema has.
func (p Provider) PredatesSchema() bool { return p.Minor < providerOf(p.Release).Minor }
