package audit

import (
	"cmp"
	"slices"
	"strings"

	"driftscan/internal/base/resource"
	"driftscan/internal/base/value"
	"driftscan/internal/review/findings"
	"driftscan/internal/types/catalog"
	"driftscan/internal/types/iam"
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
	// ids has the resources that those names stand for.
	ids map[string]catalog.ID
	// labelled has the types of those that entries name in a label.
	labelled map[*catalog.Type]bool
	left     int
	// failed has the long operations whose last entry shows a failure. Their first entry shows none.
	failed map[string]bool
}

func newSearch(questions []*question) *search {
	s := &search{
		questions: questions,
		byName:    map[string][]*question{},
		ids:       map[string]catalog.ID{},
		labelled:  map[*catalog.Type]bool{},
		left:      len(questions),
		failed:    map[string]bool{},
	}
	for _, q := range questions {
		for _, id := range loggedUnder(q.Subject) {
			name := withoutProject(id.Path())
			s.byName[name] = append(s.byName[name], q)
			s.ids[name] = id
			if id.Type.Audit.NameLabel != "" {
				s.labelled[id.Type] = true
			}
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
		inline := id.Type.Inline(step.Name)
		if inline != nil {
			ids = append(ids, id.Child(inline, step.Key.Text()))
		}
	}
	return ids
}

// theContainer is what withoutProject leaves of a container's own name.
const theContainer = "/"

// withoutProject drops what entries spell in more than one way: the project, and whether a location is a zone.
func withoutProject(name string) string {
	if resource.IsAboveProjects(name) {
		return cmp.Or(strings.TrimPrefix(name, resource.Container(name)), theContainer)
	}
	rest := resource.WithoutProject(name)
	if resource.Location(name) != resource.Global {
		_, rest, _ = strings.Cut(rest, "/")
	}
	return "/" + rest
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
	changesNothing := strings.Contains(method, ".Generate") // an upload's address, a manifest or a token
	if s.failed[operation] || isNamedEarlier || changesNothing {
		return
	}
	name := s.nameIn(entry)
	for _, q := range s.byName[name] {
		if q.change != nil || !concerns(q.ID, name, call) {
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

// nameIn returns the name of the resource that an entry is about, which may be a child of the one that the call
// was made to. It returns "" if the entry names none.
func (s *search) nameIn(entry value.Value) string {
	call, labels := entry.Get("protoPayload"), entry.At("resource.labels")
	for t := range s.labelled {
		own := labels.Get(t.Audit.NameLabel).Text()
		if own != "" && slices.Contains(t.Audit.LoggedAs, entry.At("resource.type").Text()) {
			id := catalog.ID{Type: t, Container: "-", Location: labels.Get("location").Text(), Name: own}
			return withoutProject(id.Path())
		}
	}
	// A call that creates a resource may be logged under the place that it is created in.
	made := call.At("response.name").Text()
	if strings.Contains(made, "projects/") && s.byName[withoutProject(made)] != nil {
		return withoutProject(made)
	}
	called := call.Get("resourceName").Text()
	if !strings.Contains(called, "projects/") && !resource.IsAboveProjects(called) {
		return ""
	}
	name := withoutProject(called)
	parent, known := s.ids[name]
	if !known {
		return name
	}
	for _, t := range parent.Type.Children {
		if t.Audit.NameInRequest == nil {
			continue
		}
		child := t.Audit.NameInRequest(call.Get("methodName").Text(), call.Get("request"))
		if child != "" {
			return withoutProject(parent.Child(t, child).Path())
		}
	}
	return name
}

// concerns sorts out the calls that were made to a resource's parent, or to its policy.
func concerns(id catalog.ID, name string, call value.Value) bool {
	method := call.Get("methodName").Text()
	isPartOfMethod := func(part string) bool { return strings.Contains(strings.ToLower(method), part) }
	if slices.ContainsFunc(id.Type.Audit.Unchanging, isPartOfMethod) {
		return false
	}
	if iam.SetsPolicy(call) && !id.Type.IsGrant() && !id.Type.Audit.PolicyIsAttribute {
		return false
	}
	if id.Type.Audit.Changes != nil {
		return id.Type.Audit.Changes(id, call)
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
