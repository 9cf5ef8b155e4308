package gcp

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/value"
	"driftscan/internal/live/retry"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/types/catalog"
)

var quick = retry.Policy{
	Attempts: 3, FirstDelay: time.Millisecond, Budget: time.Minute,
	QuotaDelay: time.Millisecond, QuotaBudget: time.Minute, Silence: time.Minute,
}

var computeAPI = catalog.API{
	Name:                 "compute.googleapis.com",
	EndpointVariable:     "GOOGLE_COMPUTE_CUSTOM_ENDPOINT",
	Endpoint:             "https://compute.googleapis.com/compute/v1/",
	BillsResourceProject: true,
}

var containerAPI = catalog.API{
	Name:             "container.googleapis.com",
	EndpointVariable: "GOOGLE_CONTAINER_CUSTOM_ENDPOINT",
	Endpoint:         "https://container.googleapis.com/v1/",
}

func clientOf(t *testing.T, cloud fakegcp.Cloud, config Config, env map[string]string) (*Client, *fakegcp.Server) {
	server := fakegcp.Start(cloud)
	t.Cleanup(server.Close)
	variables := server.Env()
	for name, setting := range variables { // for the libraries that read the real environment
		t.Setenv(name, setting)
	}
	maps.Copy(variables, env)
	config.Env, config.Transport = func(name string) string { return variables[name] }, NewTransport(4)
	if config.Retry.Attempts == 0 {
		config.Retry = quick
	}
	return NewClient(config), server
}

func routers(project string) Call {
	return Call{
		Service: computeAPI, Project: project, Permission: "compute.routers.list",
		Path: "projects/" + project + "/aggregated/routers",
	}
}

var everything = regexp.MustCompile("")

func TestWhatIsRetried(t *testing.T) {
	tooFast, denied := fakegcp.Error(403, "userRateLimitExceeded", "Slow."), fakegcp.Error(403, "forbidden", "No.")
	inAnHour, elsewhere := http.Header{"Retry-After": {"3600"}}, http.Header{"Location": {"/elsewhere"}}
	for name, test := range map[string]struct {
		fault    fakegcp.Fault
		requests int
		want     string
	}{
		"503 that passes":      {fakegcp.Fault{Status: 503, Times: 2}, 3, ""},
		"504 that lasts":       {fakegcp.Fault{Status: 504, Body: "<html>"}, 3, "HTTP 504. Try again later"},
		"429":                  {fakegcp.Fault{Status: 429, Times: 1}, 2, ""},
		"403 for a rate limit": {fakegcp.Fault{Status: 403, Body: tooFast, Times: 1}, 2, ""},
		"a cut answer":         {fakegcp.Fault{Cut: true, Times: 2}, 3, ""},
		"an empty answer":      {fakegcp.Fault{Status: 200}, 3, "cut short"},
		"a denial": {
			fakegcp.Fault{Status: 403, Body: denied}, 1, "No. The caller needs compute.routers",
		},
		"a sign-in page":          {fakegcp.Fault{Status: 200, Body: "<html>"}, 1, "not the API's JSON"},
		"an error sent as 200":    {fakegcp.Fault{Status: 200, Body: `{"error": {}}`}, 1, "not the API's JSON"},
		"a wait that is too long": {fakegcp.Fault{Status: 429, Header: inAnHour}, 1, "Lower --concurrency"},
		"a repeating token":       {fakegcp.Fault{Status: 200, Body: `{"nextPageToken": "a"}`}, 2, "never ends"},
		"a redirect":              {fakegcp.Fault{Status: 302, Header: elsewhere}, 1, "Redirects are not followed"},
	} {
		test.fault.Match = everything
		client, server := clientOf(t, fakegcp.Cloud{Faults: []*fakegcp.Fault{&test.fault}}, Config{}, nil)
		err := client.Pages(t.Context(), routers("p"), func(value.Value) error { return nil })
		got := len(server.Requests())
		if got != test.requests || (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s: %d requests and %v, want %d and %q", name, got, err, test.requests, test.want)
		}
	}
}

func TestAHungServerIsGivenUpOnOnceForAllCalls(t *testing.T) {
	impatient := quick
	impatient.Silence = 20 * time.Millisecond
	hung := fakegcp.Cloud{Faults: []*fakegcp.Fault{{Match: everything, Hang: true}}}
	client, server := clientOf(t, hung, Config{Retry: impatient}, nil)
	for _, project := range []string{"a", "b", "c"} {
		_, err := client.Get(t.Context(), routers(project))
		if !errors.Is(err, retry.ErrHung) {
			t.Errorf("got %v", err)
		}
	}
	got := len(server.Requests())
	if got > 1 {
		t.Errorf("%d requests", got)
	}
}

func TestATrickleCountsAsSilence(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, " ")
			w.(http.Flusher).Flush()
			time.Sleep(5 * time.Millisecond)
		}
	}))
	defer server.Close()
	once := retry.Policy{Attempts: 1, Silence: 100 * time.Millisecond}
	env := map[string]string{computeAPI.EndpointVariable: server.URL}
	client, _ := clientOf(t, fakegcp.Cloud{}, Config{Retry: once}, env)
	_, err := client.Get(t.Context(), routers("p"))
	if !errors.Is(err, retry.ErrHung) {
		t.Errorf("got %v", err)
	}
}

func TestRetryAfterIsHonouredWithinTheBudget(t *testing.T) {
	fault := &fakegcp.Fault{Match: everything, Status: 429, Header: http.Header{"Retry-After": {"1"}}, Times: 1}
	client, _ := clientOf(t, fakegcp.Cloud{Faults: []*fakegcp.Fault{fault}}, Config{}, nil)
	if _, err := client.Get(t.Context(), routers("p")); err != nil {
		t.Error(err)
	}
}

func TestConcurrencyIsBounded(t *testing.T) {
	client, server := clientOf(t, fakegcp.Cloud{Latency: time.Millisecond}, Config{Concurrency: 3}, nil)
	errs := parallel.Map(make([]int, 40), 40, func(int) error {
		_, err := client.Get(t.Context(), routers("p"))
		return err
	})
	if err := errors.Join(errs...); err != nil || server.Peak() > 3 {
		t.Errorf("%d in flight, %v", server.Peak(), err)
	}
}

func TestOnlyTheProjectsUnderALimitSlowDown(t *testing.T) {
	limited := func(project, sent, consumer string) *Refusal {
		return &Refusal{Status: 429, Consumer: consumer, call: routers(project), quotaProject: sent}
	}
	for name, test := range map[string]struct {
		refusals []*Refusal
		isShared bool
	}{
		"its own quota":           {[]*Refusal{limited("busy", "", "1"), limited("second", "", "2")}, false},
		"itself as quota project": {[]*Refusal{limited("busy", "busy", "1")}, false},
		"one quota project":       {[]*Refusal{limited("busy", "billing", "")}, true},
		"the caller's project":    {[]*Refusal{limited("busy", "", "9"), limited("second", "", "9")}, true},
	} {
		throttle := newThrottle(1)
		for _, refusal := range test.refusals {
			throttle.answered(refusal.call, refusal)
		}
		for range 1000 {
			throttle.reserveTurn(routers("busy"))
		}
		busy, other := throttle.reserveTurn(routers("busy")), throttle.reserveTurn(routers("other"))
		if busy == 0 || (other != 0) != test.isShared {
			t.Errorf("%s: waits of %s and %s", name, busy, other)
		}
		throttle.answered(routers("busy"), nil)
		if throttle.reserveTurn(routers("busy")) != 0 {
			t.Errorf("%s: the project does not recover", name)
		}
	}
}

func TestAnOversizedPageIsRefused(t *testing.T) {
	var sent atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		for chunk := strings.Repeat(" ", 1<<20); sent.Add(1<<20) < 2*MaxPageSize; {
			if _, err := io.WriteString(w, chunk); err != nil {
				return
			}
		}
	}))
	defer server.Close()
	client, _ := clientOf(t, fakegcp.Cloud{}, Config{}, map[string]string{computeAPI.EndpointVariable: server.URL})
	_, err := client.Get(t.Context(), routers("p"))
	if !strings.Contains(fmt.Sprint(err), "limit of 128 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestPlainHTTPIsOnlyForLoopback(t *testing.T) {
	for endpoint, want := range map[string]bool{
		"http://localhost:1/v1": true, "http://[::1]/": true, "https://example.invalid/": true,
		"http://example.invalid/": false, "compute": false, "https://me:hush@example.invalid/": false,
	} {
		_, err := baseURL(computeAPI, func(string) string { return endpoint }, nil, "")
		if (err == nil) != want {
			t.Errorf("%s: %v", endpoint, err)
		}
	}
}
