package normalize

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"driftscan/internal/resource"
	"driftscan/internal/terraform/schema"
)

// commonRules hold for every type, after its own.
var commonRules = []Rule{
	{Name: "link-or-name", Hides: eachString(func(_ Difference, a, b string) bool { return sameLink(a, b) })},
	// Terraform stores every string in Unicode's composed form.
	{Name: "unicode-form", Hides: func(d Difference) bool {
		return d.State.IsSet() && norm.NFC.String(d.State.String()) == norm.NFC.String(d.Live.String())
	}},
	{Name: "project-number-or-id", Hides: eachString(sameButForProjectNumber)},
}

// eachString applies a test to a string, or to the items of a set or list of them. Free text is left alone.
func eachString(same func(d Difference, a, b string) bool) func(Difference) bool {
	return func(d Difference) bool {
		test := func(a, b string) bool { return a == b || same(d, a, b) }
		switch was, now := d.State.Texts(), d.Live.Texts(); {
		case d.Field.Element != schema.String || d.Field.Shape == schema.Map || d.Field.Name == "description":
			return false
		case d.Field.Shape == schema.Scalar:
			return test(d.State.Text(), d.Live.Text())
		case d.Unordered:
			return sameItems(was, now, test)
		default:
			return slices.EqualFunc(was, now, test)
		}
	}
}

var linkStart = regexp.MustCompile(`^(?:(?:https?:)?//(?:[\w.-]+\.googleapis\.com(?:/\w+){0,2}|[^/]+(?:/\w+)?/(?:v\d\w*|beta|alpha))/)?projects/`)

// isLink knows a resource's path, alone or on an API's host.
func isLink(text string) bool { return linkStart.MatchString(text) }

// sameLink ignores host and API version, and takes a name or partial link for any link that ends in it.
func sameLink(a, b string) bool {
	switch {
	case isLink(a) && isLink(b):
		return resource.Relative(a) == resource.Relative(b)
	case isLink(a):
		return b != "" && strings.HasSuffix(a, "/"+b)
	default:
		return a != "" && isLink(b) && strings.HasSuffix(b, "/"+a)
	}
}

// splitProject parts a link into its project and the rest. In a project attribute, a bare name is a project too.
func splitProject(d Difference, text string) (project, rest string) {
	if isLink(text) {
		project, rest, _ = strings.Cut(strings.TrimPrefix(resource.Relative(text), "projects/"), "/")
		return project, rest
	}
	if d.Field.Name == "project" || d.Field.Name == "project_id" {
		return text, ""
	}
	return "", text
}

// numberAndID returns the two projects of values that differ only in that one has an id and the other a number.
func numberAndID(d Difference, a, b string) (id, number string, ok bool) {
	id, restOfA := splitProject(d, a)
	number, restOfB := splitProject(d, b)
	if resource.IsProjectNumber(id) {
		id, number = number, id
	}
	return id, number, restOfA == restOfB && id != "" && !resource.IsProjectNumber(id) && resource.IsProjectNumber(number)
}

func sameButForProjectNumber(d Difference, a, b string) bool {
	id, number, ok := numberAndID(d, a, b)
	return sameLink(a, b) || ok && d.SameProject(id, number)
}
