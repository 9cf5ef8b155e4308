package backend

import (
	"context"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"

	"driftscan/internal/base/value"
)

// azureModel is the container "states", in which a.tfstate is leased.
func azureModel(w http.ResponseWriter, r *http.Request) {
	const page = `<EnumerationResults><Blobs><Blob><Name>%s</Name></Blob></Blobs>
		<NextMarker>%s</NextMarker></EnumerationResults>`
	hasKey := strings.HasPrefix(r.Header.Get("Authorization"), "SharedKey account:")
	switch {
	case !hasKey && r.FormValue("sig") != "hush+right":
		w.Header().Set("X-Ms-Error-Code", "AuthenticationFailed")
		http.Error(w, r.URL.RawQuery, http.StatusForbidden)
	case r.URL.Path == "/states" && r.FormValue("marker") == "":
		fmt.Fprintf(w, page, "a.tfstate", "more")
	case r.URL.Path == "/states":
		fmt.Fprintf(w, page, "b c.tfstateenv:blue", "")
	case r.URL.Path == "/states/a.tfstate":
		w.Header().Set("X-Ms-Lease-Status", "locked")
		w.Header().Set("X-Ms-Meta-Terraformlockid", base64.StdEncoding.EncodeToString([]byte(lockRecord)))
		fmt.Fprint(w, emptyState)
	case r.URL.Path == "/states/b c.tfstateenv:blue":
		fmt.Fprint(w, emptyState)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func azureLoader(t *testing.T, credential string, log io.Writer) *Loader {
	connection := "AccountName=account;BlobEndpoint=" + serve(t, azureModel).URL + ";" + credential
	return loaderWith(map[string]string{"AZURE_STORAGE_CONNECTION_STRING": connection}, log)
}

func TestAzureListsReadsAndSeesLeases(t *testing.T) {
	for _, credential := range []string{"AccountKey=a2V5", "SharedAccessSignature=sv=1&sig=hush%2Bright"} {
		l := azureLoader(t, credential, io.Discard)
		loaded, err := l.Load(t.Context(), []string{"azblob://states"})
		if err != nil || len(loaded.States) != 2 {
			t.Fatalf("%s: got %v, %v", credential, loaded, err)
		}
		locked, free := l.Lock(t.Context(), loaded.States[0]), l.Lock(t.Context(), loaded.States[1])
		if fmt.Sprint(locked) != lockedText || free != nil {
			t.Errorf("%s: the locks are %v and %v", credential, locked, free)
		}
	}
}

func TestAzureFailuresRepeatNoSecret(t *testing.T) {
	for credential, want := range map[string]string{
		"SharedAccessSignature=sig=hush":  "HTTP 403 from Azure: AuthenticationFailed",
		"SharedAccessSignature=sig=%hush": "not a valid query string",
		"AccountKey=hush!":                "not in base64",
		"":                                "needs an AccountKey",
	} {
		var log strings.Builder
		_, err := azureLoader(t, credential, &log).Load(t.Context(), []string{"azblob://states/"})
		if !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err, &log), "hush") {
			t.Errorf("%s: error %v, log %s", credential, err, &log)
		}
	}
}

// The expected signature is the one that azblob 1.8.4 gave this request.
func TestASharedKeySignsAsAzuresLibraryDoes(t *testing.T) {
	request := httptest.NewRequest(http.MethodGet, "/states?comp=list&prefix=a%20b%2F&restype=container", nil)
	request.Header.Set("X-Ms-Date", "Fri, 25 Dec 2026 18:03:48 GMT")
	request.Header.Set("X-Ms-Version", "2026-12-06")
	err := sharedKey{"account", []byte("key")}.authorize(request)
	got := request.Header.Get("Authorization")
	if err != nil || got != "SharedKey account:u8U8VMscaJ6dsc7quoZFhmTrYCTIHsz7Hv/DiQIpzMo=" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAzuresEnvironmentPicksTheHost(t *testing.T) {
	l := loaderWith(nil, io.Discard)
	block := value.MustParse(`{"storage_account_name": "account", "access_key": "a2V5", "environment": "china"}`)
	opened, err := l.openAzure(t.Context(), "states", newArguments(block, l.Env))
	if err != nil || opened.(azureContainer).address.String() != "https://account.blob.core.chinacloudapi.cn/states" {
		t.Errorf("got %v, %v", opened, err)
	}
}

func TestWhichEntraIdentityIsUsed(t *testing.T) {
	for want, settings := range map[string]entraSettings{
		"*azidentity.ClientSecretCredential":    {secretFile: writeFile(t, "secret", "made-up\n")},
		"*azidentity.ClientAssertionCredential": {oidcToken: "made-up"},
		"the client certificate:":               {certificate: "a2V5", secret: "made-up"},
	} {
		settings.tenant, settings.client = "tenant", "client"
		credential, err := settings.credential(azcore.ClientOptions{})
		got := fmt.Sprintf("%T, %v", credential, err)
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// countedTokens numbers the tokens that it gives out.
type countedTokens struct{ given int }

func (c *countedTokens) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	c.given++
	return azcore.AccessToken{Token: fmt.Sprint(c.given), ExpiresOn: time.Now().Add(time.Hour)}, nil
}

func TestAnEntraTokenIsFetchedOnce(t *testing.T) {
	tokens := &entraTokens{credential: new(countedTokens)}
	for range 2 {
		request := httptest.NewRequest(http.MethodGet, "/", nil)
		if err := tokens.authorize(request); err != nil || request.Header.Get("Authorization") != "Bearer 1" {
			t.Errorf("got %v, %v", request.Header, err)
		}
	}
}
