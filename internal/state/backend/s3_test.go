package backend

import (
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// withOnlyTheseAWSKeys hides the developer's own AWS settings from the SDK.
func withOnlyTheseAWSKeys(t *testing.T, accessKey string) {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	empty := writeFile(t, "empty", "")
	t.Setenv("AWS_CONFIG_FILE", empty)
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", empty)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_ACCESS_KEY_ID", accessKey)
	t.Setenv("AWS_SECRET_ACCESS_KEY", "made-up")
}

// s3Model is the bucket "states" in eu-west-1, which only the access key READER opens.
func s3Model(w http.ResponseWriter, r *http.Request) {
	signature, path := r.Header.Get("Authorization"), r.URL.EscapedPath()
	switch {
	case !strings.Contains(signature, "Credential=READER/"):
		w.WriteHeader(http.StatusForbidden)
		fmt.Fprint(w, `<Error><Code>AccessDenied</Code><Message>No.</Message><Token-0>hush</Token-0></Error>`)
	case !strings.Contains(signature, "/eu-west-1/s3/aws4_request"):
		w.Header().Set("X-Amz-Bucket-Region", "eu-west-1")
		w.WriteHeader(http.StatusMovedPermanently)
	case path == "/states/" && r.FormValue("continuation-token") == "":
		fmt.Fprint(w, `<ListBucketResult><IsTruncated>true</IsTruncated>
			<Contents><Key>a.tfstate</Key></Contents>
			<NextContinuationToken>more</NextContinuationToken></ListBucketResult>`)
	case path == "/states/":
		fmt.Fprint(w, `<ListBucketResult><Contents><Key>env:/b c+.tfstate</Key></Contents></ListBucketResult>`)
	case path == "/states/a.tfstate", path == "/states/env%3A/b%20c%2B.tfstate":
		fmt.Fprint(w, emptyState)
	case path == "/states/a.tfstate.tflock":
		fmt.Fprint(w, lockRecord)
	case path == "/states/sealed.tfstate" &&
		r.Header.Get("X-Amz-Server-Side-Encryption-Customer-Key-Md5") == "PG4LipwVIkqCKLmpjKFTHQ==":
		fmt.Fprint(w, emptyState)
	default:
		w.WriteHeader(http.StatusNotFound)
	}
}

func TestS3ListsReadsAndSeesLocksInTheBucketsRegion(t *testing.T) {
	withOnlyTheseAWSKeys(t, "READER")
	t.Setenv("AWS_ENDPOINT_URL", serve(t, s3Model).URL)
	l := loaderWith(map[string]string{"AWS_SSE_CUSTOMER_KEY": "a2V5"}, io.Discard)
	loaded, err := l.Load(t.Context(), []string{"s3://states", "s3://states/sealed.tfstate"})
	if err != nil || len(loaded.States) != 3 {
		t.Fatalf("got %v, %v", loaded, err)
	}
	locked, free := l.Lock(t.Context(), loaded.States[0]), l.Lock(t.Context(), loaded.States[1])
	if fmt.Sprint(locked) != lockedText || free != nil {
		t.Errorf("the locks are %v and %v", locked, free)
	}
}

func TestS3Failures(t *testing.T) {
	withOnlyTheseAWSKeys(t, "STRANGER")
	answering := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
	}
	const truncated = `<ListBucketResult><IsTruncated>true</IsTruncated>%s</ListBucketResult>`
	for want, handler := range map[string]http.HandlerFunc{
		"AccessDenied: No (driftscan needs s3:GetObject": s3Model,
		"not the service's": answering(`<html>Sign in</html>`),
		"gave no token":     answering(fmt.Sprintf(truncated, "")),
		"never ends":        answering(fmt.Sprintf(truncated, "<NextContinuationToken>a</NextContinuationToken>")),
	} {
		l := loaderWith(map[string]string{"AWS_ENDPOINT_URL_S3": serve(t, handler).URL}, io.Discard)
		_, err := l.Load(t.Context(), []string{"s3://states/"})
		if !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "hush") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// stsModel gives READER's keys to whoever shows the right external id or web identity.
func stsModel(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("ExternalId") != "agreed" && r.FormValue("WebIdentityToken") != "from-ci" {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>READER</AccessKeyId>
		<SecretAccessKey>made-up</SecretAccessKey><SessionToken>made-up</SessionToken>
		<Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
		r.FormValue("Action"))
}

func TestS3HonoursTheBackendsCredentialsAndAuthority(t *testing.T) {
	withOnlyTheseAWSKeys(t, "STRANGER")
	storage, tokens := httptest.NewTLSServer(http.HandlerFunc(s3Model)), httptest.NewServer(http.HandlerFunc(stsModel))
	defer storage.Close()
	defer tokens.Close()
	t.Setenv("HTTPS_PROXY", tokens.URL)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: storage.Certificate().Raw})
	bundle := writeFile(t, "ca.pem", string(authority))
	shared := writeFile(t, "credentials", "[ci]\naws_access_key_id = READER\naws_secret_access_key = made-up\n")
	const role = `"role_arn": "arn:aws:iam::123456789012:role/reader"`
	const config = `{"bucket": "states", "key": "a.tfstate", "region": "eu-west-1", "encrypt": true,
		"endpoints": {"s3": %q, "sts": %q}, "custom_ca_bundle": %q, %s}`
	for _, credentials := range []string{
		`"access_key": "READER", "secret_key": "made-up"`,
		fmt.Sprintf(`"profile": "ci", "shared_credentials_files": [%q]`, shared),
		`"assume_role": {` + role + `, "external_id": "agreed"}`,
		`"assume_role_with_web_identity": {` + role + `, "web_identity_token": "from-ci"}`,
	} {
		var log strings.Builder
		variables := initialized(t, "s3", config, storage.URL, tokens.URL, bundle, credentials)
		_, err := loaderWith(variables, &log).LoadCurrent(t.Context())
		if err != nil || strings.Contains(log.String(), "does not use") {
			t.Errorf("%s: %v, log %s", credentials, err, &log)
		}
	}
}

func TestS3Addresses(t *testing.T) {
	for _, test := range []struct {
		endpoint             s3Endpoint
		bucket, region, want string
	}{
		{s3Endpoint{}, "b", "us-east-1", "https://b.s3.us-east-1.amazonaws.com"},
		{s3Endpoint{}, "b.c", "cn-north-1", "https://s3.cn-north-1.amazonaws.com.cn/b.c"},
		{s3Endpoint{fips: true, dualStack: true}, "b", "us-east-2",
			"https://b.s3-fips.dualstack.us-east-2.amazonaws.com"},
		{s3Endpoint{}, "b--usw2-az1--x-s3", "us-west-2",
			"https://b--usw2-az1--x-s3.s3express-usw2-az1.us-west-2.amazonaws.com"},
		{s3Endpoint{custom: "s3.example.com"}, "b", "auto", "https://b.s3.example.com"},
		{s3Endpoint{custom: "https://example.com/", pathStyle: true}, "b", "auto", "https://example.com/b"},
		{s3Endpoint{custom: "https://me:hush@example.com"}, "b", "auto", ""},
		{s3Endpoint{}, "b", "example.com/", ""},
	} {
		got, _, err := test.endpoint.bucketAddress(t.Context(), test.bucket, test.region)
		if got != test.want || (err != nil) != (got == "") {
			t.Errorf("%v: got %q, %v", test, got, err)
		}
	}
}
