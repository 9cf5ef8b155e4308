package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftscan/internal/catalog"
	"driftscan/internal/findings"
	"driftscan/internal/resource"
	"driftscan/internal/value"
)

// question is a subject, and the change that was found for it.
type question struct {
	Subject
	change *findings.LatestChange
}

// search matches log entries, newest first, to one project's subjects.
type search struct {
	questions []*question
	// byName has the questions that an entry of that name may be about.
	byName map[string][]*question
	// parents has the resources that a call may be made to about one of their children, by name.
	parents map[string]catalog.ID
	left    int
	// failed has the long operations whose last entry shows a failure. Their first entry shows none.
	failed map[string]bool
}

func newSearch(questions []*question) *search {
	s := &search{
		questions: questions,
		byName:    map[string][]*question{},
		parents:   map[string]catalog.ID{},
		left:      len(questions),
		failed:    map[string]bool{},
	}
	for _, q := range questions {
		for _, id := range loggedUnder(q.Subject) {
			name := withoutProject(id.Path())
			s.byName[name] = append(s.byName[name], q)
			s.parents[name] = id
		}
	}
	return s
}

// loggedUnder returns the resources whose entries may be about a subject.
func loggedUnder(subject Subject) []catalog.ID {
	id := subject.ID
	if id.Type.IsGrant() {
		return []catalog.ID{id.ParentID()}
	}
	ids := []catalog.ID{id}
	if id.Type.Parent != nil {
		ids = append(ids, id.ParentID())
	}
	for _, change := range subject.Changes {
		step := change.Path[0]
		if inline := id.Type.Inline(step.Name); inline != nil {
			ids = append(ids, id.Child(inline, step.Key.Text()))
		}
	}
	return ids
}

// withoutProject drops what entries spell in more than one way: the project, and whether a location is a zone.
func withoutProject(name string) string {
	rest := resource.WithoutProject(name)
	if resource.Location(name) != resource.Global {
		_, rest, _ = strings.Cut(rest, "/")
	}
	return "/" + rest
}

// names returns what to search resource names for. The search is by substring, so a parent stands for its children.
func (s *search) names() []string {
	isChild := func(name, earlier string) bool { return strings.HasPrefix(name, earlier+"/") }
	return slices.CompactFunc(slices.Sorted(maps.Keys(s.byName)), isChild)
}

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

func (s *search) done() bool { return s.left == 0 }

func (s *search) see(entry value.Value) {
	call, operation := entry.Get("protoPayload"), entry.At("operation.id").Text()
	caller, method := call.Get("authenticationInfo"), call.Get("methodName").Text()
	who := cmp.Or(caller.Get("principalEmail").Text(), caller.Get("principalSubject").Text())
	if call.At("status.code").Float() != 0 {
		s.failed[operation] = operation != ""
		return
	}
	// An operation's last entry may name no caller; its first then does.
	isNamedEarlier := who == "" && operation != "" && !entry.At("operation.first").True()
	if s.failed[operation] || isNamedEarlier || strings.Contains(method, ".Generate") {
		return
	}
	name := s.nameIn(call)
	for _, q := range s.byName[name] {
		if q.change != nil || !concerns(q.ID, name, method) {
			continue
		}
		s.left--
		q.change = &findings.LatestChange{
			Who:            cmp.Or(who, "someone unnamed"),
			When:           entry.Get("timestamp").Text(),
			Method:         method,
			ImpersonatedBy: caller.At("serviceAccountDelegationInfo.firstPartyPrincipal.principalEmail").Text(),
			Through:        tool(call.At("requestMetadata.callerSuppliedUserAgent").Text()),
		}
	}
}

// nameIn returns the name of the resource that a call is about, which may be a child of the one it was made to.
func (s *search) nameIn(call value.Value) string {
	name := withoutProject(call.Get("resourceName").Text())
	parent, known := s.parents[name]
	if !known {
		return name
	}
	for _, t := range parent.Type.Children {
		if t.Audit.NameInRequest == nil {
			continue
		}
		if child := t.Audit.NameInRequest(call.Get("methodName").Text(), call.Get("request")); child != "" {
			return withoutProject(parent.Child(t, child).Path())
		}
	}
	return name
}

// concerns sorts out the calls that were made to a resource's parent, or to its policy.
func concerns(id catalog.ID, name, method string) bool {
	setsPolicy := strings.Contains(strings.ToLower(method), "setiam")
	if id.Type.IsGrant() || setsPolicy {
		return id.Type.IsGrant() && setsPolicy
	}
	only := id.Type.Audit.ParentMethods
	if len(only) == 0 || name == withoutProject(id.Path()) {
		return true
	}
	return slices.ContainsFunc(only, func(end string) bool { return strings.HasSuffix(method, end) })
}

// tool names what a user agent claims to be. Several build on Terraform's provider, so they come before it.
func tool(agent string) string {
	for _, known := range [][2]string{
		{"kcc/", "Config Connector"}, {"pulumi", "Pulumi"}, {"crossplane", "Crossplane"}, {"terraform", "Terraform"},
		{"gcloud", "gcloud"}, {"firebasecli", "the Firebase CLI"}, {"mozilla/", "the console"},
	} {
		if strings.Contains(strings.ToLower(agent), known[0]) {
			return known[1]
		}
	}
	product, _, _ := strings.Cut(strings.ReplaceAll(agent, ",", " "), " ")
	return product
}
