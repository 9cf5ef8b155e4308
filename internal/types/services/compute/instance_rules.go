package compute

import (
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/normalize"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/services/owners"
)

const debianImage = `"https://www.googleapis.com/compute/v1/projects/debian-cloud/global/images/debian-12-bookworm-v1"`

var instanceRules = []normalize.Rule{
	normalize.DefaultRule("advanced_machine_features.performance_monitoring_unit", "STANDARD"),
	normalize.RangeRule("network_interface.ipv6_address", "network_interface.ipv6_access_config.external_ipv6"),
	normalize.TimeRule("scheduling.termination_time"),
	{
		Name:  "automatic-platform",
		Why:   "`Automatic` is the same as no minimum.",
		Paths: []string{"min_cpu_platform"},
		Hides: func(d normalize.Difference) bool {
			return d.Either(func(a, b value.Value) bool {
				return a.IsEmpty() && strings.EqualFold(b.Text(), "automatic")
			})
		},
		Examples: []normalize.Example{{State: `"Automatic"`, Hidden: `""`, Drift: `"Intel Skylake"`}},
	},
	{
		Name:  "image-of-family",
		Why:   "Code may name an image's family, and the disk has the image that was its newest.",
		Paths: []string{bootParams + ".image"},
		Hides: normalize.EachString(namesImage),
		Examples: []normalize.Example{{
			State: `"debian-cloud/debian-12"`, Hidden: debianImage, Drift: strings.Replace(debianImage, "12", "11", 1),
		}},
	},
	{
		Name:  "scope-alias",
		Why:   "A scope may be given by the short name that `gcloud` has for it.",
		Paths: []string{"service_account.scopes"},
		Hides: normalize.EachString(func(a, b string) bool { return ScopeURL(a) == ScopeURL(b) }),
		Examples: []normalize.Example{{
			State:  `["storage-ro"]`,
			Hidden: `["https://www.googleapis.com/auth/devstorage.read_only"]`,
			Drift:  `["https://www.googleapis.com/auth/devstorage.read_write"]`,
		}},
	},
	{
		Name:  "range-by-size",
		Why:   "Code may give only the size of a range, which Google then picks.",
		Paths: []string{"network_interface.alias_ip_range.ip_cidr_range"},
		Hides: normalize.EachString(func(want, got string) bool {
			return strings.HasPrefix(want, "/") && strings.HasSuffix(got, want)
		}),
		Examples: []normalize.Example{{State: `"/24"`, Hidden: `"10.1.0.0/24"`, Drift: `"10.1.0.0/28"`}},
	},
	{
		Name:     "key-version",
		Why:      "The API adds the version of the key that it used.",
		Paths:    []string{"instance_encryption_key.kms_key_self_link"},
		Hides:    normalize.EachString(func(a, b string) bool { return keyOfVersion(a) == keyOfVersion(b) }),
		Examples: []normalize.Example{{State: `"keys/a"`, Hidden: `"keys/a/cryptoKeyVersions/1"`, Drift: `"keys/b"`}},
	},
	{
		Name:  "address-while-running",
		Why:   "A machine has its ephemeral address only while it runs.",
		Paths: []string{"network_interface.access_config.nat_ip"},
		Hides: func(d normalize.Difference) bool {
			return lacksAddress(d.Want, d.Resource.Want) || lacksAddress(d.Got, d.Resource.Got)
		},
		Examples: []normalize.Example{{
			State: `"203.0.113.7"`, Hidden: `""`, Drift: `"203.0.113.8"`,
			Around:      normalize.Settings{"current_status": `"TERMINATED"`},
			DriftAround: normalize.Settings{"current_status": `"RUNNING"`},
		}},
	},
	{
		Name:     "prefix-length-not-read",
		Why:      "Provider 5 does not read it, so its states have 0.",
		Paths:    []string{"network_interface.internal_ipv6_prefix_length"},
		Hides:    normalize.Added,
		Examples: []normalize.Example{{State: `0`, Hidden: `96`}},
	},
	{
		Name:  "no-accelerators",
		Why:   "A count of 0 is how code says that there is no accelerator.",
		Paths: []string{"guest_accelerator"},
		Hides: func(d normalize.Difference) bool {
			isGone := d.Field.IsBlock() && !d.Got.Exists()
			return isGone && d.Want.Kind() == value.Object && d.Want.Get("count").IsEmpty()
		},
		Examples: []normalize.Example{{
			State: `[{"type": "nvidia-l4", "count": 0}]`, Hidden: `[]`, Drift: `[{"type": "nvidia-l4", "count": 1}]`,
		}},
	},
	{
		Name:     "schedule-attached-later",
		Why:      "A resource of its own attaches a snapshot schedule to a disk, after the machine's state is written.",
		Paths:    []string{bootParams + ".resource_policies"},
		Hides:    normalize.Added,
		Note:     func(normalize.Difference) string { return "its boot disk has gained a resource policy" },
		Examples: []normalize.Example{{State: `[]`, Hidden: `["daily"]`}},
	},
}

func lacksAddress(address, machine value.Value) bool {
	status := machine.Get("current_status").Text()
	return address.IsEmpty() && status != "" && status != "RUNNING"
}

// namesImage reports whether an image's link is what [PROJECT/]NAME or a family's path can have led to.
func namesImage(written, link string) bool {
	isOneImage := strings.Contains(written, "global/images/") && !strings.Contains(written, "family/")
	if isOneImage || written == "" || !normalize.IsLink(link) {
		return false
	}
	project := resource.Project(resource.Relative(written))
	if steps := strings.Split(written, "/"); len(steps) == 2 && steps[0] != "family" {
		project = steps[0]
	}
	actual := resource.Project(resource.Relative(link))
	isInProject := project == "" || project == actual || project+"-cloud" == actual || project+"-os-cloud" == actual
	return isInProject && isOfFamily(resource.LastSegment(link), resource.LastSegment(written))
}

// familyWords has how images spell the words of their family's name. "" is one that they leave out.
var familyWords = map[string]string{
	"lts": "", "std": "standard", "ent": "enterprise", "exp": "express", "win": "windows",
}

// isOfFamily goes by the names, since a disk does not say which family its image is in.
func isOfFamily(image, family string) bool {
	words := append(strings.Split(image, "-"), "")
	isLacking := func(word string) bool {
		spelling, isRespelled := familyWords[word]
		hasOtherSpelling := isRespelled && slices.Contains(words, spelling)
		return !slices.Contains(words, word) && !hasOtherSpelling
	}
	return strings.Contains(image, family) || !slices.ContainsFunc(strings.Split(family, "-"), isLacking)
}

// signInKeys are the entries of the metadata to which gcloud and the console add a key as someone signs in.
var signInKeys = []string{"ssh-keys", "sshKeys", "windows-keys"}

func gainsSSHKey(change catalog.Change) bool {
	isOfKeys := change.Key == "ssh-keys" || change.Key == "sshKeys"
	if !isOfKeys || !change.Resource.Want.Exists() {
		return false
	}
	isNew := func(line string) bool { return !strings.Contains(change.Want.Text(), strings.TrimSpace(line)) }
	return slices.ContainsFunc(strings.Split(change.Got.Text(), "\n"), isNew)
}

func instanceOwner(o catalog.Object) string {
	if owner := owners.OfMachine(o.Labels()); owner != "" {
		return owner
	}
	metadata := metadataEntries(o.Data.Get("metadata"), o.Data)
	creator := metadata.Get("created-by").Text()
	switch {
	case strings.Contains(creator, "/instanceGroupManagers/"):
		return "the group manager " + resource.LastSegment(creator)
	case metadata.Get("notebooks-api").Exists():
		return "Vertex AI Workbench"
	case metadata.Get("gae_backend_name").Exists():
		return "App Engine"
	default:
		return owners.ByLabels(o)
	}
}
