// Package owners has the ways of telling who made a resource that several types share.
package owners

import (
	"regexp"
	"strings"
	"sync"

	"driftscan/internal/base/value"
	"driftscan/internal/types/catalog"
)

// byManagedBy has the services that name themselves in the label goog-managed-by.
var byManagedBy = map[string]string{
	"cloudfunctions":       "Cloud Functions",
	"firebase-app-hosting": "Firebase App Hosting",
}

// ByLabels names the service whose labels an object has, or returns "".
func ByLabels(o catalog.Object) string { return OfLabels(o.Labels()) }

// OfLabels is ByLabels for the labels alone.
func OfLabels(labels value.Value) string {
	owner := byManagedBy[labels.Get("goog-managed-by").Text()]
	if owner != "" {
		return owner
	}
	for _, label := range labels.Members() {
		switch {
		case strings.HasPrefix(label.Name, "goog-composer-"):
			return "Cloud Composer"
		case label.Name == "goog-eventarc":
			return "Eventarc"
		case label.Name == "goog-firebase-ext" || label.Name == "firebase-extensions-ar":
			return "Firebase Extensions"
		case label.Name == "firebase-managed":
			return "Firebase"
		}
	}
	return ""
}

// Name is the form of the names that an owner gives. In Pattern, PROJECT stands for the object's project.
type Name struct{ Owner, Pattern string }

// ByName returns a type's Owner, which goes by the labels first, and then by the whole name.
func ByName(names ...Name) func(catalog.Object) string {
	patterns := sync.OnceValue(func() []*regexp.Regexp {
		compiled := make([]*regexp.Regexp, len(names))
		for i, name := range names {
			const project = `(?P<project>[a-z][a-z0-9-]*?)`
			compiled[i] = regexp.MustCompile("^(?:" + strings.Replace(name.Pattern, "PROJECT", project, 1) + ")$")
		}
		return compiled
	})
	return func(o catalog.Object) string {
		owner := ByLabels(o)
		if owner != "" {
			return owner
		}
		for i, pattern := range patterns() {
			if matches(pattern, o) {
				return names[i].Owner
			}
		}
		return ""
	}
}

func matches(pattern *regexp.Regexp, o catalog.Object) bool {
	match, project := pattern.FindStringSubmatch(o.ID.Name), pattern.SubexpIndex("project")
	if match == nil {
		return false
	}
	return project < 0 || match[project] == o.ID.Container
}

// Region matches the name of a region, in a Pattern.
const Region = `[a-z]+-[a-z]+\d+`

var firebaseAdmin = regexp.MustCompile(`^firebase-adminsdk-[a-z0-9]{5}@`)

// IsFirebaseAdmin reports whether an address has the form that Firebase gives its Admin SDK's account.
func IsFirebaseAdmin(email string) bool { return firebaseAdmin.MatchString(email) }
