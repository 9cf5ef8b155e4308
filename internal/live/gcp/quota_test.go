package gcp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"driftscan/internal/base/value"
	"driftscan/internal/testing/fakegcp"
	"driftscan/internal/types/catalog"
)

func TestWhichQuotaProjectIsSent(t *testing.T) {
	const override, billing = "USER_PROJECT_OVERRIDE", "GOOGLE_BILLING_PROJECT"
	const library = "GOOGLE_CLOUD_QUOTA_PROJECT"
	for _, test := range []struct {
		env             map[string]string
		compute, assets string
	}{
		{nil, "", "from-key"},
		{map[string]string{billing: "b"}, "", "from-key"},
		{map[string]string{override: "true"}, "scanned", "scanned"},
		{map[string]string{override: "true", billing: "b", library: "q"}, "b", "b"},
		{map[string]string{billing: "b", library: "q"}, "q", "q"},
	} {
		env := func(name string) string { return test.env[name] }
		settings, err := readQuotaSettings(env, value.MustParse(`{"quota_project_id": "from-key"}`))
		compute := settings.projectFor(t.Context(), Call{Service: computeAPI, Project: "scanned"})
		assets := settings.projectFor(t.Context(), Call{Service: CloudAsset, Project: "scanned"})
		if err != nil || compute != test.compute || assets != test.assets {
			t.Errorf("%v: %q for Compute and %q for assets, %v", test.env, compute, assets, err)
		}
	}
}

// disabledCloud has every API off. The project "scanned" has the number 111.
type disabledCloud struct {
	caller        string // the number of the caller's own project
	billsResource bool   // of the API that is listed
	mayUseScanned bool   // whether the caller may name "scanned" as its quota project
}

func (c disabledCloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	numbers := map[string]string{"": c.caller, "scanned": "111", "other": "333"}
	quota := r.Header.Get(quotaHeader)
	w.WriteHeader(http.StatusForbidden)
	switch {
	case quota == "scanned" && !c.mayUseScanned:
		fmt.Fprint(w, fakegcp.Error(http.StatusForbidden, "USER_PROJECT_DENIED", "No."))
	case c.billsResource && strings.HasSuffix(r.URL.Path, "/things"):
		fmt.Fprint(w, fakegcp.Disabled("111"))
	default:
		fmt.Fprint(w, fakegcp.Disabled(numbers[quota]))
	}
}

func TestADisabledAPIWithResourceManagerOffToo(t *testing.T) {
	for name, test := range map[string]struct {
		cloud   disabledCloud
		service catalog.API
		quota   string
		empty   bool
	}{
		"Compute":                       {disabledCloud{"111", true, false}, computeAPI, "", true},
		"two projects are named":        {disabledCloud{"222", true, false}, containerAPI, "", true},
		"the caller lives there":        {disabledCloud{"111", false, true}, containerAPI, "", true},
		"it is the quota project":       {disabledCloud{"222", false, true}, containerAPI, "scanned", true},
		"nothing can be proved":         {disabledCloud{"111", false, false}, containerAPI, "", false},
		"the caller's project is named": {disabledCloud{"222", false, true}, containerAPI, "", false},
		"the quota project is named":    {disabledCloud{"111", false, true}, containerAPI, "other", false},
		"gcloud's project is named":     {disabledCloud{"764086051850", false, true}, containerAPI, "", false},
	} {
		server := httptest.NewServer(test.cloud)
		client, _ := clientOf(t, fakegcp.Cloud{}, Config{}, map[string]string{
			test.service.EndpointVariable:    server.URL,
			ResourceManager.EndpointVariable: server.URL,
			"GOOGLE_CLOUD_QUOTA_PROJECT":     test.quota,
		})
		_, err := client.Get(t.Context(), Call{Service: test.service, Project: "scanned", Path: "things"})
		refusal, _ := errors.AsType[*Refusal](err)
		err = client.ConfirmDisabled(t.Context(), refusal)
		if (err == nil) != test.empty {
			t.Errorf("%s: got %v", name, err)
		}
		server.Close()
	}
}

func TestNoMinuteHasMoreAssetListsThanTheQuota(t *testing.T) {
	throttle, now := newThrottle(1), time.Unix(0, 0)
	for call := range 300 {
		want := time.Duration(call/100) * time.Minute
		got := throttle.reserveWithinQuota(CloudAsset, now)
		if got != want {
			t.Fatalf("call %d waits %s, want %s", call, got, want)
		}
	}
}
