// Package fakegcp is a stand-in for Google's APIs on loopback, for tests and benchmarks.
//
// Its routes come from the catalog, and its paging and errors follow the services' discovery documents.
// It is not Google Cloud.
package fakegcp

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"driftscan/internal/base/value"
)

// Token is the only access token that the server takes.
const Token = "fake-access-token"

// Server is a running stand-in. Change it only through Update once requests may arrive.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	cloud    Cloud
	index    index
	requests []Request
	inFlight int
	peak     int
}

// Cloud is what the server holds, and how it misbehaves.
type Cloud struct {
	Assets []Asset
	// Inventory, if set, is what Cloud Asset Inventory has instead of Assets, as when it lags.
	Inventory []Asset
	// Parents maps "projects/ID" and "folders/ID" to their parent. Deleted has the projects that are not active.
	Parents map[string]string
	Deleted []string
	// Objects has Cloud Storage's content, under "BUCKET/NAME".
	Objects map[string]value.Value
	// Log has audit log entries, newest first.
	Log []value.Value

	PageSize int
	// EmptyPages puts a page with nothing but a token before each other page.
	EmptyPages  bool
	Latency     time.Duration
	Unreachable string // a region
	Faults      []*Fault
}

// Fault replaces the answers to requests whose path and query match.
type Fault struct {
	Match  *regexp.Regexp
	Status int
	Header http.Header
	Body   string
	// Times is how often; 0 is always.
	Times int
	// Cut breaks the true answer off, and Hang sends none.
	Cut, Hang bool

	used int
}

// Request is one that the server got.
type Request struct {
	Method, URL string
	Header      http.Header
	Body        string
}

// Start serves a cloud until Close.
func Start(cloud Cloud) *Server {
	s := &Server{}
	s.Update(func(c *Cloud) { *c = cloud })
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Update changes the cloud.
func (s *Server) Update(change func(*Cloud)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.cloud)
	s.index = newIndex(s.cloud.Assets)
}

// Requests returns the requests since the last call.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// Peak returns the most requests that were in flight at once.
func (s *Server) Peak() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.peak
}

// Env returns the variables that send driftscan and Terraform here, and nowhere else.
func (s *Server) Env() map[string]string {
	env := map[string]string{
		"GOOGLE_OAUTH_ACCESS_TOKEN": Token,
		"GCE_METADATA_HOST":         s.Listener.Addr().String(),
		"HTTPS_PROXY":               s.URL,
		"HTTP_PROXY":                s.URL,
		"CHECKPOINT_DISABLE":        "1",
		"AWS_EC2_METADATA_DISABLED": "true",
	}
	for variable, path := range otherEndpoints {
		env[variable] = s.URL + "/" + path
	}
	for _, ofService := range routes() {
		for _, r := range ofService {
			env[r.API.EndpointVariable] = s.URL + "/" + endpointOf(r.API)
		}
	}
	return env
}

// Environ is Env as NAME=VALUE entries.
func (s *Server) Environ() []string {
	var entries []string
	for name, setting := range s.Env() {
		entries = append(entries, name+"="+setting)
	}
	return entries
}

// Error returns the body of an error as Google words one.
func Error(status int, reason, message string) string {
	const form = `{"error": {"code": %d, "message": %s, "errors": [{"reason": %q}]}}`
	return fmt.Sprintf(form, status, value.NewString(message), reason)
}

// Disabled returns the body of the error for an API that is off in a project.
func Disabled(consumer string) string {
	return fmt.Sprintf(`{"error": {"code": 403, "message": "The API is disabled.", "details": [{
		"@type": "type.googleapis.com/google.rpc.ErrorInfo",
		"reason": "SERVICE_DISABLED",
		"metadata": {"consumer": "projects/%s"}}]}}`, consumer)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	fault, view := s.admit(Request{r.Method, r.URL.String(), r.Header, string(body)})
	time.Sleep(view.Latency)
	status, answer := view.answer(r, body)
	s.leave() // before the client can send its next
	w.Header().Set("Content-Type", "application/json")
	switch {
	case fault == nil:
	case fault.Hang:
		<-r.Context().Done()
		return
	case fault.Cut:
		w.Header().Set("Content-Length", fmt.Sprint(len(answer)))
		answer = answer[:len(answer)/2]
	default:
		status, answer = fault.Status, fault.Body
		maps.Copy(w.Header(), fault.Header)
	}
	w.WriteHeader(status)
	_, _ = io.WriteString(w, answer)
}

func (s *Server) admit(request Request) (*Fault, view) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	s.inFlight++
	s.peak = max(s.peak, s.inFlight)
	current := view{s.cloud, s.index}
	i := slices.IndexFunc(s.cloud.Faults, func(f *Fault) bool {
		isUsedUp := f.Times > 0 && f.used >= f.Times
		return !isUsedUp && f.Match.MatchString(request.URL)
	})
	if i < 0 {
		return nil, current
	}
	s.cloud.Faults[i].used++
	return s.cloud.Faults[i], current
}

func (s *Server) leave() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight--
}

// view is the cloud as one request sees it.
type view struct {
	Cloud
	index
}

func (v view) answer(r *http.Request, body []byte) (int, string) {
	c, isCall := parseCall(r.URL.Path)
	c.query, c.isPost = r.URL.Query(), r.Method == http.MethodPost
	c.body, _ = value.Parse(body) // most calls have none
	asksForPolicy, asksForLog := strings.HasSuffix(c.path, ":getIamPolicy"), c.path == "entries:list"
	onlyReads := r.Method == http.MethodGet
	if c.isPost {
		onlyReads = asksForPolicy || asksForLog
	}

	var found value.Value
	switch {
	case !isCall || !onlyReads || r.URL.IsAbs():
		return refuse(http.StatusForbidden, "forbidden", "This server only reads, and is no proxy.")
	case r.Header.Get("Authorization") != "Bearer "+Token:
		return refuse(http.StatusUnauthorized, "authError", "The request has invalid authentication credentials.")
	case c.service == "cloudresourcemanager" && !asksForPolicy:
		found = v.hierarchy(c)
	case c.service == "cloudasset":
		found = v.inventory(c)
	case c.service == "storage" && objectsPath.MatchString(c.path):
		found = v.objects(c)
	case c.service == "logging" && asksForLog:
		found = v.logEntries(c)
	default:
		found = v.resources(c)
	}
	if !found.Exists() {
		return refuse(http.StatusNotFound, "notFound", "The resource '"+c.path+"' was not found")
	}
	return http.StatusOK, found.String()
}

func refuse(status int, reason, message string) (int, string) {
	return status, Error(status, reason, message)
}
