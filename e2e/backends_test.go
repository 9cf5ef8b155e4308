//go:build e2e

package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"driftscan/internal/testing/toolchain"
	"driftscan/internal/types/schema"
)

// pushState has real Terraform write the saved state to a backend, in the workspace if one is named.
func (w *world) pushState(backend, workspace string) {
	w.write("main.tf", "terraform {\n"+backend+"\n}\n")
	terraform := w.terraform("terraform", schema.Releases[0])
	terraform("init")
	if workspace != "" {
		terraform("workspace", "new", workspace)
	}
	terraform("state", "push", "-force", must(filepath.Abs(savedState)))
}

// wantLockNoted changes the cloud, and expects the finding to name the lock's holder.
func (w *world) wantLockNoted(flags ...string) {
	w.cloud.Update(slowGallery(46))
	w.eventually("the lock is noted", func() bool {
		out := w.driftscan(2, append([]string{"report"}, flags...)...)
		return strings.Contains(out, "its state is locked by ") && strings.Contains(out, " since 20")
	})
}

// holdLock starts a real apply, which keeps the state locked while it waits for its answer.
func (w *world) holdLock() {
	terraform := must(toolchain.NewTerraform("terraform", schema.Releases[0]))
	terraform.Env = append(terraform.Env, w.env...)
	must(terraform.Run(w.folder, "init"))
	apply := exec.Command(terraform.Binary, "apply", "-refresh=false")
	apply.Dir, apply.Env = w.folder, slices.Concat(toolchain.CleanEnv(), terraform.Env, []string{"TF_INPUT=1"})
	answer := must(apply.StdinPipe())
	check(apply.Start())
	w.Cleanup(func() {
		_ = answer.Close()
		_ = apply.Wait()
	})
}

func TestLocalBackend(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.pushState("", "blue")
	w.wantInSync()
	w.holdLock()
	w.wantLockNoted()
}

func TestCloudStorageBackend(t *testing.T) {
	w := newWorld(t, everydayCloud)
	port := freePort()
	host := fmt.Sprintf("127.0.0.1:%d", port)
	w.startServer("http://"+host, must(toolchain.InstallGoProgram("github.com/fsouza/fake-gcs-server@v1.56.1")),
		"-scheme=http", "-host=127.0.0.1", fmt.Sprint("-port=", port), "-backend=memory",
		"-public-host="+host, "-external-url=http://"+host)
	send(http.MethodPost, "http://"+host+"/storage/v1/b", `{"name": "states"}`)
	w.env = append(w.env, "GOOGLE_STORAGE_CUSTOM_ENDPOINT=http://"+host+"/storage/v1/")
	w.pushState(`backend "gcs" {
		bucket = "states"
		prefix = "teams/web"
	}`, "blue")
	w.wantInSync()
	for _, source := range []string{
		"gs://states/teams/web/blue.tfstate", "gs://states/teams", "tfstate+gs://states/**/b*.tfstate",
	} {
		w.wantInSync("--state=" + source)
	}
	w.driftscan(1, "report", "--state=gs://states/absent.tfstate")
	w.holdLock()
	w.wantLockNoted()
}

func TestS3Backend(t *testing.T) {
	w := newWorld(t, everydayCloud)
	w.write("s3.json", `{"identities": [{"name": "t",
		"credentials": [{"accessKey": "made-up-id", "secretKey": "made-up-key"}], "actions": ["Admin"]},
		{"name": "anonymous", "actions": ["Admin:states"]}]}`)
	port := freePort()
	endpoint := fmt.Sprintf("http://127.0.0.1:%d", port)
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.volumeSizeLimitMB=8", "-volume.minFreeSpace=0",
		"-s3", "-s3.config=" + w.path("s3.json"), fmt.Sprint("-s3.port=", port), "-s3.port.iceberg=0",
	}
	for _, listener := range []string{
		"master.port", "master.port.grpc", "volume.port", "volume.port.grpc",
		"filer.port", "filer.port.grpc", "s3.port.grpc",
	} {
		args = append(args, fmt.Sprintf("-%s=%d", listener, freePort()))
	}
	w.startServer(endpoint, program("seaweedfs=4.18", "weed"), args...)
	w.eventually("the bucket takes objects", func() bool {
		send(http.MethodPut, endpoint+"/states", "")
		return send(http.MethodPut, endpoint+"/states/README", "not a state") == http.StatusOK
	})
	w.pushState(fmt.Sprintf(`backend "s3" {
		bucket = "states"
		key = "web/terraform.tfstate"
		region = "eu-west-1"
		access_key = "made-up-id"
		secret_key = "made-up-key"
		endpoints = { s3 = %q }
		use_path_style = true
		use_lockfile = true
		skip_credentials_validation = true
		skip_requesting_account_id = true
		skip_metadata_api_check = true
	}`, endpoint), "blue")
	w.wantInSync()
	w.holdLock()
	w.env = append(w.env, "AWS_ENDPOINT_URL_S3="+endpoint,
		"AWS_ACCESS_KEY_ID=made-up-id", "AWS_SECRET_ACCESS_KEY=made-up-key")
	for _, source := range []string{
		"s3://states/env:/blue/web/terraform.tfstate", "s3://states", "tfstate+s3://states/env:/*/web/*.tfstate",
	} {
		w.wantInSync("--state=" + source)
	}
	w.wantLockNoted()
	w.env = append(w.env, "AWS_SECRET_ACCESS_KEY=wrong")
	w.driftscan(1, "report", "--state=s3://states")
}

// accountSAS returns a token that may do anything to the blobs of the account named "account".
func accountSAS(key []byte) string {
	const permissions, expiry, version = "rwdlac", "2999-01-01T00:00:00Z", "2019-12-12"
	mac := hmac.New(sha256.New, key)
	fmt.Fprintf(mac, "account\n%s\nb\nsco\n\n%s\n\n\n%s\n", permissions, expiry, version)
	return url.Values{
		"sp": {permissions}, "ss": {"b"}, "srt": {"sco"}, "se": {expiry}, "sv": {version},
		"sig": {base64.StdEncoding.EncodeToString(mac.Sum(nil))},
	}.Encode()
}

func (w *world) put(address, body string, headers map[string]string) {
	request := must(http.NewRequest(http.MethodPut, address, strings.NewReader(body)))
	for name, setting := range headers {
		request.Header.Set(name, setting)
	}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusCreated {
		w.Fatalf("PUT %s: %s", request.URL.Path, response.Status)
	}
}

// Terraform's azurerm backend cannot be pointed at an emulator, so the test writes and leases the blob as it would.
func TestAzureBlob(t *testing.T) {
	w := newWorld(t, everydayCloud)
	port, key := freePort(), []byte("made-up-key")
	encodedKey, token := base64.StdEncoding.EncodeToString(key), accountSAS(key)
	endpoint := fmt.Sprintf("http://127.0.0.1:%d/account", port)
	w.env = append(w.env, "AZURITE_ACCOUNTS=account:"+encodedKey)
	azurite := filepath.Join(must(toolchain.InstallNodePackage("azurite@3.37.0")), ".bin", "azurite-blob")
	w.startServer(endpoint, azurite, "--blobHost=127.0.0.1", fmt.Sprint("--blobPort=", port),
		"--inMemoryPersistence", "--disableTelemetry", "--silent")

	blob := endpoint + "/states/web/prod.tfstateenv:blue?" + token
	record := base64.StdEncoding.EncodeToString([]byte(`{"Who": "ci@runner", "Created": "2030-01-02T03:04:05Z"}`))
	w.put(endpoint+"/states?restype=container&"+token, "", nil)
	w.put(blob, readFile(savedState),
		map[string]string{"X-Ms-Blob-Type": "BlockBlob", "X-Ms-Meta-Terraformlockid": record})
	connection := "AZURE_STORAGE_CONNECTION_STRING=AccountName=account;BlobEndpoint=" + endpoint + ";"
	for _, credential := range []string{"SharedAccessSignature=" + token, "AccountKey=" + encodedKey} {
		w.env = append(w.env, connection+credential)
		w.wantInSync("--state=azblob://states/web/prod.tfstateenv:blue")
		w.wantInSync("--state=azblob://states/web/")
	}
	w.put(blob+"&comp=lease", "", map[string]string{"X-Ms-Lease-Action": "acquire", "X-Ms-Lease-Duration": "-1"})
	w.wantLockNoted("--state=azblob://states")
	w.env = append(w.env, connection+"AccountKey=d3Jvbmc=")
	w.driftscan(1, "report", "--state=azblob://states")
}

func TestHTTPBackend(t *testing.T) {
	w := newWorld(t, everydayCloud)
	var mu sync.Mutex
	var stored []byte
	server := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, password, _ := r.BasicAuth()
		switch {
		case password != "made-up":
			answer.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost:
			stored = must(io.ReadAll(r.Body))
		default:
			must(answer.Write(stored))
		}
	}))
	defer server.Close()
	w.pushState(fmt.Sprintf(`backend "http" {
		address = %q
		username = "me"
		password = "made-up"
	}`, server.URL), "")
	w.wantInSync()
	w.driftscan(1, "report", "--state="+server.URL)
}
