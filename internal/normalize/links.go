package normalize

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"driftscan/internal/base/resource"
	"driftscan/internal/types/schema"
)

// Common are the rules that hold for every type, after its own.
var Common = []Rule{
	{
		Name:  "link-or-name",
		Why:   "A link names the same resource as its name does, on any host and in any API version.",
		Hides: unlessFreeText(EachString(SameLink)),
	},
	{
		Name: "unicode-form",
		Why:  "Terraform stores every string in Unicode's composed form.",
		Hides: func(d Difference) bool {
			return d.Want.IsSet() && norm.NFC.String(d.Want.String()) == norm.NFC.String(d.Got.String())
		},
	},
	{
		Name:  "project-number-or-id",
		Why:   "A project's number and its id name the same project.",
		Hides: unlessFreeText(sameButForProjectNumber),
	},
}

func unlessFreeText(hides func(Difference) bool) func(Difference) bool {
	return func(d Difference) bool {
		isFreeText := d.Field.Shape == schema.Map || d.Field.Name == "description"
		return !isFreeText && hides(d)
	}
}

// EachString applies a test to a string, to a map's entry, or to the items of a set or list of strings.
func EachString(same func(a, b string) bool) func(Difference) bool {
	alike := func(a, b string) bool { return a == b || same(a, b) }
	return func(d Difference) bool {
		switch {
		case d.Field.Element != schema.String:
			return false
		case d.Field.Shape == schema.Scalar || d.Field.Shape == schema.Map:
			return alike(d.Want.Text(), d.Got.Text())
		case d.Unordered:
			return sameItems(d.Want.Texts(), d.Got.Texts(), alike)
		default:
			return slices.EqualFunc(d.Want.Texts(), d.Got.Texts(), alike)
		}
	}
}

// sameItems reports whether two lists match item for item in some order.
func sameItems(a, b []string, same func(a, b string) bool) bool {
	return len(a) == len(b) && eachHasTwin(a, b, same) && eachHasTwin(b, a, same)
}

func eachHasTwin(these, those []string, same func(a, b string) bool) bool {
	exact := make(map[string]bool, len(those))
	for _, that := range those {
		exact[that] = true
	}
	for _, this := range these {
		if !exact[this] && !slices.ContainsFunc(those, func(that string) bool { return same(this, that) }) {
			return false
		}
	}
	return true
}

const (
	googleHost = `[\w.-]+\.googleapis\.com(?:/\w+){0,2}`
	// otherHost is known by the API version in its path.
	otherHost = `[^/]+(?:/\w+)?/(?:v\d\w*|beta|alpha)`
)

var linkStart = regexp.MustCompile(
	`^(?:(?:(?:https?:)?//)?` + googleHost + `/|(?:https?:)?//` + otherHost + `/)?projects/`)

// IsLink knows a resource's path, alone or on an API's host.
func IsLink(text string) bool { return linkStart.MatchString(text) }

// SameLink ignores host and API version, and takes a name or partial link for any link that ends in it.
func SameLink(a, b string) bool {
	switch {
	case IsLink(a) && IsLink(b):
		return resource.Relative(a) == resource.Relative(b)
	case IsLink(a):
		return b != "" && strings.HasSuffix(a, "/"+b)
	default:
		return a != "" && IsLink(b) && strings.HasSuffix(b, "/"+a)
	}
}

// splitProject parts a link into its project and the rest. In a project attribute, a bare name is a project too.
func splitProject(field *schema.Field, text string) (project, rest string) {
	switch {
	case IsLink(text):
		return resource.Project(resource.Relative(text)), resource.WithoutProject(text)
	case field.Name == "project" || field.Name == "project_id":
		return text, ""
	default:
		return "", text
	}
}

// NumberAndID returns the two projects of values that differ only in that one has an id and the other a number.
func NumberAndID(field *schema.Field, a, b string) (id, number string, ok bool) {
	id, restOfA := splitProject(field, a)
	number, restOfB := splitProject(field, b)
	if resource.IsProjectNumber(id) {
		id, number = number, id
	}
	oneOfEach := id != "" && !resource.IsProjectNumber(id) && resource.IsProjectNumber(number)
	return id, number, oneOfEach && restOfA == restOfB
}

func sameButForProjectNumber(d Difference) bool {
	return EachString(func(a, b string) bool {
		if SameLink(a, b) {
			return true
		}
		id, number, ok := NumberAndID(d.Field, a, b)
		return ok && d.Projects.Same(id, number)
	})(d)
}

// AreLinksToSame is SameLink for two texts of which either may be no link at all.
func AreLinksToSame(a, b string) bool { return IsLink(a) && IsLink(b) && SameLink(a, b) }
