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
	"strconv"
	"strings"
	"time"

	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/live/gcp"
	"driftscan/internal/live/retry"
	"driftscan/internal/state/tfstate"
)

type hcpSettings struct {
	address, token string
	// tokenOfAnyHost is used if the host has none of its own. It never goes to a host that only the code names.
	tokenOfAnyHost string
}

func readHCPSettings(args arguments) hcpSettings {
	args.skip("workspaces.tags", "workspaces.project") // they only limit which workspace can be selected
	settings := hcpSettings{token: args.text("token"), tokenOfAnyHost: args.env("TFE_TOKEN")}
	settings.address = cmp.Or(args.env("TFE_ADDRESS"), "https://app.terraform.io")
	if host, _ := args.env.First("TF_CLOUD_HOSTNAME", "TFE_HOSTNAME"); host != "" {
		settings.address = "https://" + host
	}
	if host := args.text("hostname"); host != "" && "https://"+host != settings.address {
		settings.address = "https://" + host
		if args.isFromCode {
			settings.tokenOfAnyHost = ""
		}
	}
	return settings
}

// workspace is one of HCP Terraform or Terraform Enterprise.
type workspace struct {
	client             *http.Client
	server             *url.URL
	token              string
	organization, name string
}

func (l *Loader) workspaceState(path string, settings hcpSettings) (place, error) {
	w, err := l.openWorkspace(path, settings)
	return w.place(), err
}

func (w workspace) place() place {
	path := w.organization + "/" + w.name
	return place{name: "tfc://" + path, key: fmt.Sprint(w.server, "/", path), read: w.read, lock: w.lock}
}

// hostedPlaces returns the workspaces that a prefix or tags choose, and that have resources. address is any one's.
func (l *Loader) hostedPlaces(ctx context.Context, address string, args arguments) ([]place, error) {
	w, err := l.openWorkspace(strings.TrimPrefix(address, "tfc://"), readHCPSettings(args))
	prefix, tags := args.text("workspaces.prefix"), args.get("workspaces.tags").Texts()
	if err == nil && prefix == "" && len(tags) == 0 {
		err = errors.New("its workspaces have no name, prefix or list of tags: name their states with --state")
	}
	var places []place
	const mostPages = 1000
	for page := 1; err == nil && page <= mostPages; page++ {
		query := url.Values{"search[name]": {prefix}, "search[tags]": {strings.Join(tags, ",")}}
		query.Set("page[size]", "100")
		query.Set("page[number]", strconv.Itoa(page))
		var listed value.Value
		listed, err = w.get(ctx, query, "organizations", w.organization, "workspaces")
		if err == nil && listed.Get("data").Kind() != value.List {
			err = errForeignAnswer
		}
		for _, found := range listed.Get("data").Items() {
			w.name = found.At("attributes.name").Text()
			if strings.HasPrefix(w.name, prefix) && found.Get("attributes").Get("resource-count").Text() != "0" {
				places = append(places, w.place())
			}
		}
		if !listed.At("meta.pagination.next-page").IsSet() {
			break
		}
	}
	return places, err
}

func (l *Loader) openWorkspace(path string, settings hcpSettings) (workspace, error) {
	organization, name, _ := strings.Cut(path, "/")
	if organization == "" || name == "" || strings.ContainsAny(organization+name, "/@:?#;") {
		return workspace{}, errors.New(
			"write it as tfc://ORGANIZATION/WORKSPACE, and set TF_CLOUD_HOSTNAME for Terraform Enterprise")
	}
	server, err := url.Parse(settings.address)
	if err != nil || !gcp.Private(server) || strings.ContainsAny(settings.address, "@?#") {
		return workspace{}, errors.New("TF_CLOUD_HOSTNAME must be a host's name, and TFE_ADDRESS a plain https address")
	}
	token := cmp.Or(settings.token, tokenFor(server.Host, l.Env), settings.tokenOfAnyHost)
	if token == "" {
		const advice = "no token for %s: run `terraform login %[1]s`, or set %s"
		return workspace{}, fmt.Errorf(advice, server.Host, tokenVariable(server.Host))
	}
	return workspace{
		client: l.httpClient(gcp.NewTransport(1), redirectWithoutCredentials),
		server: server, token: token, organization: organization, name: name,
	}, nil
}

func tokenVariable(host string) string {
	return "TF_TOKEN_" + strings.NewReplacer(".", "_", "-", "__").Replace(host)
}

// tokenFor looks where Terraform does, in its order.
func tokenFor(host string, env gcp.Env) string {
	token, _ := env.First(tokenVariable(host), "TF_TOKEN_"+strings.ReplaceAll(host, ".", "_"))
	home, _ := os.UserHomeDir()
	files := []string{
		env("TF_CLI_CONFIG_FILE"),
		filepath.Join(home, ".terraformrc"),
		filepath.Join(home, ".tofurc"),
		filepath.Join(home, ".terraform.d", "credentials.tfrc.json"),
	}
	appData := env("APPDATA")
	if appData != "" {
		files = append(files,
			filepath.Join(appData, "terraform.rc"),
			filepath.Join(appData, "terraform.d", "credentials.tfrc.json"))
	}
	for _, file := range files {
		if token == "" {
			token = tfconfig.CLIToken(file, host)
		}
	}
	return token
}

func (w workspace) download(ctx context.Context, address *url.URL, use func(io.Reader) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return errForeignAnswer
	}
	// HCP Terraform serves states from a sibling host, which wants the token too.
	siblings := strings.HasSuffix(w.server.Host, ".terraform.io") && strings.HasSuffix(address.Host, ".terraform.io")
	if address.Host == w.server.Host || siblings {
		request.Header.Set("Authorization", "Bearer "+w.token)
	}
	request.Header.Set("Accept", "application/vnd.api+json, application/json")
	// The API answers 404 for what the token may not see.
	const advice = "check that the workspace exists and has a state, and that the token may read its state versions"
	return download(ctx, plainRequest(w.client, request, advice, advice), use)
}

// get returns a JSON:API document.
func (w workspace) get(ctx context.Context, query url.Values, path ...string) (value.Value, error) {
	address := w.server.JoinPath("/api/v2").JoinPath(path...)
	address.RawQuery = query.Encode()
	var document value.Value
	err := w.download(ctx, address, func(body io.Reader) error {
		content, err := io.ReadAll(textio.Limit(body, gcp.MaxPageSize))
		if err != nil {
			return err
		}
		document, err = value.Parse(content)
		hasData := document.Get("data").Kind() == value.List || document.At("data.id").Text() != ""
		if err != nil || !hasData {
			return errForeignAnswer
		}
		return nil
	})
	return document, err
}

func (w workspace) describe(ctx context.Context) (value.Value, error) {
	return w.get(ctx, url.Values{"include": {"locked_by"}}, "organizations", w.organization, "workspaces", w.name)
}

func (w workspace) read(ctx context.Context, use func(io.Reader) error) error {
	described, err := w.describe(ctx)
	if err != nil {
		return err
	}
	version, err := w.get(ctx, nil, "workspaces", described.At("data.id").Text(), "current-state-version")
	if err != nil {
		return err
	}
	link := version.At("data.attributes.hosted-state-download-url").Text()
	address, err := w.server.Parse(link)
	if err != nil || link == "" || !gcp.Private(address) {
		return errors.New("the server gave no address for the state: " +
			"check that the token may read state versions, and not only outputs")
	}
	return w.download(retry.WithSignedPath(ctx), address, use)
}

func (w workspace) lock(ctx context.Context) *tfstate.Lock {
	described, err := w.describe(ctx)
	if err != nil || !described.At("data.attributes.locked").True() {
		return nil
	}
	holder := described.At("data.relationships.locked-by.data") // a run, a user or a team
	lock := &tfstate.Lock{Who: holder.Get("id").Text()}
	for _, included := range described.Get("included").Items() {
		if included.Get("id").Text() != holder.Get("id").Text() {
			continue
		}
		details := included.Get("attributes")
		lock.Who = cmp.Or(details.Get("username").Text(), details.Get("name").Text(), lock.Who)
		if holder.Get("type").Text() == "runs" {
			lock.Since, _ = time.Parse(time.RFC3339, details.Get("created-at").Text())
		}
	}
	return lock
}
