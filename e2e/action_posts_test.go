//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	pullRequestEvent = `{"pull_request": {"number": 12}}`
	runLink          = "(https://git.example.com/shop/infra/actions/runs/77)"
	galleryInSync    = 45
)

// wantText checks that a text has each of the parts, or lacks one that starts with "!".
func (j *job) wantText(text string, parts ...string) {
	j.Helper()
	for _, part := range parts {
		part, isUnwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text, part) == isUnwanted {
			j.Errorf("want having %q to be %v:\n%.2000s", part, !isUnwanted, text)
		}
	}
}

// wantPosts checks how many posts there are, and the state and text of the last.
func (j *job) wantPosts(posts []*post, count int, state string, parts ...string) {
	j.Helper()
	if len(posts) != count || count > 0 && posts[count-1].State != state {
		j.Fatalf("got %d posts, want %d, the last %q:\n%s", len(posts), count, state, j.log)
	}
	if count > 0 {
		j.wantText(posts[count-1].Body, parts...)
	}
}

func TestTheActionKeepsOneComment(t *testing.T) {
	j := newJob(t)
	j.write("event.json", pullRequestEvent)
	j.use(true, "comment=true")
	j.wantPosts(j.github.comments, 0, "")

	for range 5 {
		j.github.addComment("ada", "Looks good")
	}
	j.cloud.Update(slowGallery(1234))
	j.use(false, "comment=true")
	j.wantPosts(j.github.comments, 6, "", "1234", runLink)
	j.cloud.Update(slowGallery(4321))
	j.use(false, "comment=true")
	j.wantPosts(j.github.comments, 6, "", "4321", "!1234")
	j.cloud.Update(slowGallery(galleryInSync))
	j.use(true, "comment=true")
	j.wantPosts(j.github.comments, 6, "", "Resolved", "No drift", "!4321")

	// "No drift" does not stand after a scan that could not tell.
	j.use(false, "comment=true", "binary="+j.path("crashes"))
	j.wantPosts(j.github.comments, 6, "", "did not finish", "No report", "!No drift", "!Resolved")
}

func TestTheActionEditsOnlyItsOwnPosts(t *testing.T) {
	j := newJob(t)
	j.cloud.Update(slowGallery(5))
	for event, posts := range map[string]*[]*post{pullRequestEvent: &j.github.comments, "{}": &j.github.issues} {
		j.write("event.json", event)
		j.use(false, "comment=true", "issue=true")
		j.wantText((*posts)[0].Body, "<!-- driftscan ")
	}
	body := j.github.issues[0].Body
	j.github.issues, j.github.comments, j.github.requests = nil, nil, nil
	for _, add := range []func(author, body string) *post{j.github.addComment, j.github.addIssue} {
		add("ada", body)
		add("helper[bot]", body)
		add(actionsBot, "> "+body)
		add(actionsBot, "")
	}
	j.github.addIssue(actionsBot, body).PullRequest = &struct{}{}
	for _, event := range []string{pullRequestEvent, "{}"} {
		j.write("event.json", event)
		j.use(false, "comment=true", "issue=true")
	}
	j.wantPosts(j.github.comments, 5, "", "timeout_sec")
	j.wantPosts(j.github.issues, 6, "open", "timeout_sec")
	if slices.Contains(j.github.requests, "PATCH") {
		t.Error("it edited a post that is not its own")
	}
}

func TestEachScanHasAPostOfItsOwn(t *testing.T) {
	j := newJob(t)
	j.cloud.Update(slowGallery(5))
	j.write("eu/a state.tfstate", readFile(savedState))
	for i, scan := range []struct{ input, job, matrix, title string }{
		{"key=", "drift", "null", "drift"},
		{"key=", "audit", "null", "audit"},
		{"key=", "drift", `{"stage": "prod"}`, "drift, prod"},
		{"working-directory=eu", "drift", "null", "drift, eu"},
		{"state=eu", "drift", "null", "drift"},
		{"key=shop --> `prod`", "drift", "null", "shop --> prod "},
	} {
		j.env, j.matrix = append(j.env, "GITHUB_JOB="+scan.job), scan.matrix
		for range 2 {
			j.use(false, "issue=true", scan.input)
			j.wantPosts(j.github.issues, i+1, "open", "timeout_sec")
		}
		got := j.github.issues[i].Title
		if got != "Drift scan: "+scan.title {
			t.Errorf("%v has the title %q", scan, got)
		}
	}
}

func TestOnlyACompleteScanClosesTheIssue(t *testing.T) {
	j := newJob(t)
	nightly := func(passes bool, inputs ...string) {
		t.Helper()
		j.use(passes, append(inputs, "issue=true", "key=nightly")...)
	}
	nightly(true)
	j.wantPosts(j.github.issues, 0, "")
	j.cloud.Update(slowGallery(1234))
	nightly(false)
	j.wantPosts(j.github.issues, 1, "open", "1234", runLink)

	// The last findings stay, under one notice.
	j.cloud.Update(slowGallery(galleryInSync))
	j.github.issues[0].Body = strings.ReplaceAll(j.github.issues[0].Body, "\n", "\r\n") // as a browser saves it
	j.cloud.Update(unreachable("us-central1"))
	nightly(false)
	j.wantPosts(j.github.issues, 1, "open", "1234", "did not finish")
	j.cloud.Update(unreachable(""))
	nightly(true, "state=empty.tfstate", "args=--managed-only\n--project=lantern-prod")
	j.wantPosts(j.github.issues, 1, "open", "1234", "compared nothing", "!did not finish")
	for _, program := range []string{j.path("crashes"), "true", j.path("absent")} {
		nightly(false, "binary="+program)
		j.wantPosts(j.github.issues, 1, "open", "1234", "did not finish", "!compared nothing")
	}
	j.write("event.json", pullRequestEvent)
	nightly(true)
	j.wantPosts(j.github.issues, 1, "open", "1234")
	j.write("event.json", "{}")

	j.cloud.Update(slowGallery(4321))
	nightly(true, "fail-on-drift=false")
	j.wantPosts(j.github.issues, 1, "open", "4321", "!1234", "!did not finish")
	j.cloud.Update(slowGallery(galleryInSync))
	nightly(true)
	j.wantPosts(j.github.issues, 1, "closed", "Resolved", "No drift")

	// A scan that breaks opens one too.
	j.cloud.Update(unreachable("us-central1"))
	nightly(false)
	j.wantPosts(j.github.issues, 2, "open", "Incomplete scan", "did not finish")
}

func TestALongReportFitsAPost(t *testing.T) {
	j := newJob(t)
	var gone []string
	for i := range 2000 {
		const instance = `{"index_key": %d, "attributes": {"project": "lantern-prod", "name": "gone-%[1]d"}}`
		gone = append(gone, fmt.Sprintf(instance, i))
	}
	j.write("a state.tfstate", `{"version": 4, "resources": [{"mode": "managed", "name": "web",
		"type": "google_compute_backend_service", "instances": [`+strings.Join(gone, ",")+`]}]}`)
	inputs := []string{"issue=true", "key=" + strings.Repeat("é", 5000)}
	j.use(false, inputs...)
	j.wantPosts(j.github.issues, 1, "open", runLink, "Shortened", "!Cut short")

	// Someone fills the issue to the limit, and then a notice has to go in.
	issue := j.github.issues[0]
	issue.Body += strings.Repeat("é", longestBody-utf8.RuneCountInString(issue.Body))
	j.use(false, append(inputs, "binary="+j.path("crashes"))...)
	j.wantPosts(j.github.issues, 1, "open", "did not finish", "Cut short")
}

func TestAFailureOfGitHubNeverHidesDrift(t *testing.T) {
	j := newJob(t)
	j.cloud.Update(slowGallery(5))
	j.github.faults["POST"] = refuse(http.StatusForbidden, "Resource not accessible by integration")
	j.use(false, "issue=true", "fail-on-drift=false")
	j.wantText(j.log, "::error::", "HTTP 403 from GitHub: Resource not accessible", "issues: write")

	// A fork's token can only read. The scan alone decides.
	j.write("event.json", pullRequestEvent)
	j.use(false, "comment=true")
	j.use(true, "comment=true", "fail-on-drift=false")
	j.wantText(j.log, "::warning::", "pull-requests: write", "!::error::")

	j.github.faults["POST"], j.github.requests = refuse(http.StatusBadGateway, "Down\n::notice::hello"), nil
	j.use(false, "comment=true", "fail-on-drift=false")
	j.wantText(j.log, "HTTP 502", "!\n::notice::")
	if !slices.Equal(j.github.requests, []string{"GET", "POST"}) {
		t.Errorf("got the requests %v", j.github.requests)
	}

	// A list that cannot be read is not an empty one.
	delete(j.github.faults, "POST")
	for cause, fault := range map[string]http.HandlerFunc{
		"HTTP 404":   refuse(http.StatusNotFound, "Not Found"),
		"not a list": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
		"not answer": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"next page": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Link", "<"+j.github.URL+`/elsewhere>; rel="next"`)
			fmt.Fprint(w, "[]")
		},
	} {
		j.github.faults["GET"] = fault
		j.use(false, "comment=true", "fail-on-drift=false")
		j.wantText(j.log, cause)
		j.wantPosts(j.github.comments, 0, "")
	}
	j.cloud.Update(slowGallery(galleryInSync))
	j.use(true, "comment=true")
	j.wantText(j.log, "::warning::")
}

func TestTheActionTriesAnEditAgain(t *testing.T) {
	j := newJob(t)
	j.cloud.Update(slowGallery(5))
	j.use(false, "issue=true")
	j.github.faults["PATCH"] = func(w http.ResponseWriter, r *http.Request) {
		delete(j.github.faults, "PATCH")
		refuse(http.StatusBadGateway, "Down")(w, r)
	}
	j.cloud.Update(slowGallery(galleryInSync))
	j.use(true, "issue=true")
	j.wantPosts(j.github.issues, 1, "closed")
}
