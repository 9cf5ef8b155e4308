package gcp

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
)

func answering(t *testing.T, status int, body string) (*Client, *fakegcp.Server) {
	fault := &fakegcp.Fault{Match: everything, Status: status, Body: body}
	return clientOf(t, fakegcp.Cloud{Faults: []*fakegcp.Fault{fault}}, Config{}, nil)
}

func TestAGatewaysAnswerIsNoEmptyList(t *testing.T) {
	for _, body := range []string{
		`{"message": "Forbidden"}`, `{"status": "ok"}`, `{"errors": [{"code": 1}]}`, `{"data": []}`, `[]`,
		`{"id": "7", "blockedBy": "policy"}`, `{"kind": "Status", "Message": "No"}`, `{"items": "none"}`,
	} {
		client, _ := answering(t, http.StatusOK, body)
		_, projectErr := client.Project(t.Context(), "p")
		_, objectsErr := client.ListObjects(t.Context(), "b", "")
		_, logErr := client.LogEntries(t.Context(), "p", value.NewObject())
		_, hierarchyErrs := client.ProjectsUnder(t.Context(), "folders/1")
		listErr := client.Pages(t.Context(), routers("p"), func(value.Value) error { return nil })
		for i, err := range []error{projectErr, objectsErr, logErr, errors.Join(hierarchyErrs...), listErr} {
			if !errors.Is(err, errForeignAnswer) {
				t.Errorf("%s, call %d: got %v", body, i, err)
			}
		}
	}
}

func TestGooglesOwnAnswersPass(t *testing.T) {
	for _, test := range []struct{ field, body string }{
		{"clusters", `{}`},
		{"clusters", `{"missingZones": ["z"]}`},
		{"clusters", `{"clusters": [], "addedLater": 1}`},
		{"routers", `{"kind": "compute#routerList", "id": "x", "addedLater": 1}`},
		{"routers", `{"warning": {"code": "NO_RESULTS_ON_PAGE"}}`},
		{"assets", `{"readTime": "2030-01-02T03:04:05Z"}`},
		{"bindings", `{"version": 1, "etag": "ACAB"}`},
		{"", `{"name": "n", "status": "RUNNING"}`},
	} {
		if !isAPIAnswer(value.MustParse(test.body), test.field) {
			t.Errorf("%s is refused", test.body)
		}
	}
	if isAPIAnswer(value.MustParse(`{"code": 403, "message": "No"}`), "") {
		t.Error("a complaint passes for a resource")
	}
}

func TestRefusalsGiveTheirTrueCause(t *testing.T) {
	const deleted = "Project 1 has been scheduled for deletion and cannot be used for API calls."
	for _, test := range []struct{ body, want string }{
		{fakegcp.Error(403, "accessNotConfigured", deleted), "gcloud projects undelete"},
		{fakegcp.Error(403, "CONSUMER_INVALID", "Permission denied on resource project p."), "deleted or misspelled"},
		{"The billing account for the owning project is disabled in state closed", "an open billing account"},
		{"Request is prohibited. vpcServiceControlsUniqueIdentifier: x", "VPC Service Controls perimeter"},
		{"Permission &#39;get&#39; denied.\n", "Permission 'get' denied. The caller needs storage.objects.get"},
		{"<html>Blocked</html>", "HTTP 403. The caller needs"},
		{"Refused: Bearer " + fakegcp.Token, "Refused: Bearer .."},
	} {
		client, _ := answering(t, http.StatusForbidden, test.body)
		err := client.ReadObject(t.Context(), "b", "o", "", func(io.Reader) error { return nil })
		refusal, _ := errors.AsType[*Refusal](err)
		if !strings.Contains(fmt.Sprint(err), test.want) || refusal.Disabled() {
			t.Errorf("%s: got %v", test.body, err)
		}
	}
}

func TestALookupSaysThatAProjectIsDeleted(t *testing.T) {
	const project = `{"projectId": "p", "projectNumber": "1", "lifecycleState": "DELETE_REQUESTED"}`
	client, _ := answering(t, http.StatusOK, project)
	_, err := client.Project(t.Context(), "p")
	if !errors.Is(err, ErrProjectDeleted) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAPostThatReadsIsSent(t *testing.T) {
	client, server := answering(t, http.StatusOK, `{"etag": "ACAB"}`)
	call := Call{Service: ResourceManager, Body: value.MustParse(`{"options": {}}`), Field: "bindings"}
	for path, allowed := range map[string]bool{"projects/p:getIamPolicy": true, "projects/p:setIamPolicy": false} {
		call.Path = path
		_, err := client.Get(t.Context(), call)
		if (err == nil) != allowed {
			t.Errorf("%s: %v", path, err)
		}
	}
	sent := server.Requests()
	if len(sent) != 1 || sent[0].Method != http.MethodPost || sent[0].Body != `{"options":{}}` {
		t.Errorf("sent %v", sent)
	}
}
