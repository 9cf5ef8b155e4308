package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	tfe "github.com/hashicorp/go-tfe"

	"driftscan/internal/gcp"
	"driftscan/internal/parallel"
	"driftscan/internal/retry"
	"driftscan/internal/terraform/tfconfig"
	"driftscan/internal/terraform/tfstate"
)

// workspace is one of HCP Terraform or Terraform Enterprise.
type workspace struct {
	http               *http.Client
	server             *url.URL
	token              string
	organization, name string
}

func (l *Loader) workspaceState(path string, env gcp.Env) ([]place, error) {
	organization, name, _ := strings.Cut(path, "/")
	if organization == "" || name == "" || strings.Contains(name, "/") {
		return nil, errors.New("write it as tfc://ORGANIZATION/WORKSPACE, and set TF_CLOUD_HOSTNAME for Terraform Enterprise")
	}
	address := cmp.Or(env("TFE_ADDRESS"), "https://app.terraform.io")
	if host, _ := env.First("TF_CLOUD_HOSTNAME", "TFE_HOSTNAME"); host != "" {
		address = "https://" + host
	}
	server, err := url.Parse(address)
	if err != nil || !gcp.Private(server) {
		return nil, errors.New("TF_CLOUD_HOSTNAME must be a host's name, and TFE_ADDRESS an https address")
	}
	w := workspace{l.httpClient(gcp.NewTransport(1), redirectWithoutCredentials), server, tokenFor(server.Host, env), organization, name}
	if w.token == "" {
		return nil, fmt.Errorf("no token for %s: run `terraform login %[1]s`, or set %s", server.Host, tokenVariable(server.Host))
	}
	return []place{{name: "tfc://" + path, key: address + "/" + path, read: w.read, lock: w.lock}}, nil
}

func tokenVariable(host string) string {
	return "TF_TOKEN_" + strings.NewReplacer(".", "_", "-", "__").Replace(host)
}

// tokenFor looks where Terraform does, in its order.
func tokenFor(host string, env gcp.Env) string {
	if token, _ := env.First(cloudToken, tokenVariable(host), "TF_TOKEN_"+strings.ReplaceAll(host, ".", "_")); token != "" {
		return token
	}
	home, _ := os.UserHomeDir()
	files := []string{env("TF_CLI_CONFIG_FILE"), filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc"), filepath.Join(home, ".terraform.d", "credentials.tfrc.json")}
	if windows := env("APPDATA"); windows != "" {
		files = append(files, filepath.Join(windows, "terraform.rc"), filepath.Join(windows, "terraform.d", "credentials.tfrc.json"))
	}
	for _, file := range files {
		if token := tfconfig.CLIToken(file, host); token != "" {
			return token
		}
	}
	return env("TFE_TOKEN")
}

// ask bounds the client, which would wait out a rate limit for far longer than we do.
func (w workspace) ask(ctx context.Context, question func(context.Context, *tfe.Client, *tfe.Workspace) error) error {
	ctx, cancel := context.WithTimeout(ctx, retry.Default.Budget)
	defer cancel()
	_, err := parallel.Await(ctx, func() (struct{}, error) {
		client, err := tfe.NewClient(&tfe.Config{Address: w.server.String(), Token: w.token, HTTPClient: w.http})
		if err != nil {
			return struct{}{}, err
		}
		found, err := client.Workspaces.ReadWithOptions(ctx, w.organization, w.name, &tfe.WorkspaceReadOptions{Include: []tfe.WSIncludeOpt{tfe.WSLockedBy}})
		if err != nil {
			return struct{}{}, err
		}
		return struct{}{}, question(ctx, client, found)
	})
	if errors.Is(err, tfe.ErrResourceNotFound) || errors.Is(err, tfe.ErrUnauthorized) {
		return fmt.Errorf("%w: check that the workspace exists and has a state, and that the token may read its state versions", err)
	}
	return err
}

func (w workspace) read(ctx context.Context, use func(io.Reader) error) error {
	var current *tfe.StateVersion
	if err := w.ask(ctx, func(ctx context.Context, client *tfe.Client, found *tfe.Workspace) (err error) {
		current, err = client.StateVersions.ReadCurrent(ctx, found.ID)
		return err
	}); err != nil {
		return err
	}
	address, err := w.server.Parse(current.DownloadURL)
	if err != nil || current.DownloadURL == "" || !gcp.Private(address) {
		return errors.New("the server gave no address for the state: check that the token may read state versions, and not only outputs")
	}
	request, err := http.NewRequestWithContext(retry.WithSignedPath(ctx), http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	// HCP Terraform serves states from a sibling host, which wants the token too.
	if address.Host == w.server.Host || strings.HasSuffix(w.server.Host, ".terraform.io") && strings.HasSuffix(address.Host, ".terraform.io") {
		request.Header.Set("Authorization", "Bearer "+w.token)
	}
	return download(w.http, request, "the token may not read this workspace's state", use)
}

func (w workspace) lock(ctx context.Context) *tfstate.Lock {
	var lock *tfstate.Lock
	if w.ask(ctx, func(_ context.Context, _ *tfe.Client, found *tfe.Workspace) error {
		switch by := found.LockedBy; {
		case !found.Locked:
		case by != nil && by.Run != nil:
			lock = &tfstate.Lock{Who: by.Run.ID, Since: by.Run.CreatedAt}
		case by != nil && by.User != nil:
			lock = &tfstate.Lock{Who: cmp.Or(by.User.Username, by.User.ID)}
		case by != nil && by.Team != nil:
			lock = &tfstate.Lock{Who: cmp.Or(by.Team.Name, by.Team.ID)}
		default:
			lock = new(tfstate.Lock)
		}
		return nil
	}) != nil {
		return nil
	}
	return lock
}
