package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/types/iam"
)

const longestFilter = 20_000

// terms returns the comparisons of which an entry must meet one.
func (s *search) terms() []string {
	// The search is by substring, so a parent stands for its children.
	isChild := func(name, earlier string) bool { return strings.HasPrefix(name, earlier+"/") }
	var terms []string
	for _, name := range slices.CompactFunc(slices.Sorted(maps.Keys(s.byName)), isChild) {
		id := s.ids[name]
		label := id.Type.Audit.NameLabel
		switch {
		case name == theContainer: // of which only the policy is checked
			terms = append(terms, "protoPayload.methodName:"+quote(iam.SetPolicyMark))
		case label != "":
			terms = append(terms, "resource.labels."+label+"="+quote(id.Name), "protoPayload.resourceName:"+quote(name))
		default:
			terms = append(terms, "protoPayload.resourceName:"+quote(name), "protoPayload.response.name:"+quote(name))
		}
	}
	return terms
}

func quote(text string) string { return value.NewString(text).String() }

// logTypes returns the values of resource.type to limit the search to. It is nil if some subject's is not known.
func (s *search) logTypes() []string {
	var all []string
	for _, q := range s.questions {
		loggedAs := q.ID.Type.Audit.LoggedAs
		if loggedAs == nil {
			return nil
		}
		all = append(all, loggedAs...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// unchanging returns the parts of methods' names to leave out. A database's clients alone could fill every page.
func (s *search) unchanging() []string {
	var all []string
	for _, q := range s.questions {
		all = append(all, q.ID.Type.Audit.Unchanging...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// filters returns as few as the limit on their length allows, which for most projects is one.
func filters(project string, since time.Time, logTypes, unchanging, terms []string) []string {
	// The type is indexed, and spares Logging a search through every entry. Most are Kubernetes' own.
	ofType := `resource.type!="k8s_cluster"`
	if len(logTypes) > 0 {
		ofType = `resource.type=("` + strings.Join(logTypes, `" OR "`) + `")`
	}
	if len(unchanging) > 0 {
		ofType += ` AND NOT protoPayload.methodName:("` + strings.Join(unchanging, `" OR "`) + `")`
	}
	log := resource.Name(project) + "/logs/cloudaudit.googleapis.com%2Factivity"
	start := fmt.Sprintf(`logName=%q AND timestamp>=%q AND %s AND (`, log, since.UTC().Format(time.RFC3339), ofType)
	var all []string
	for _, term := range terms {
		last := len(all) - 1
		if last >= 0 && len(all[last])+len(" OR ")+len(term) <= longestFilter {
			all[last] = strings.TrimSuffix(all[last], ")") + " OR " + term + ")"
		} else {
			all = append(all, start+term+")")
		}
	}
	return all
}
