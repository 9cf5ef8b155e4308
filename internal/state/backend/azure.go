package backend

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"driftscan/internal/live/gcp"
	"driftscan/internal/state/tfstate"
)

// azureAPIVersion is old enough for Azure Stack and emulators, and new enough for Entra's tokens.
const azureAPIVersion = "2020-10-02"

// azureContainer makes its two kinds of GET itself. The SDK's blob client would link Apache Arrow.
type azureContainer struct {
	client    *http.Client
	address   *url.URL
	authorize func(*http.Request) error
}

// azureAccount is a storage account, and what opens it other than an Entra identity.
type azureAccount struct {
	name, key, sasToken string
	endpoint            string
}

func (l *Loader) openAzure(_ context.Context, name string, args arguments) (bucket, error) {
	// The resource group and the subscription serve only to fetch the account's key, which driftscan never does.
	args.skip("snapshot", "use_azuread_auth", "use_cli", "resource_group_name", "subscription_id")
	account := azureAccount{
		name:     args.text("storage_account_name", "ARM_STORAGE_ACCOUNT_NAME", "AZURE_STORAGE_ACCOUNT"),
		key:      args.text("access_key", "ARM_ACCESS_KEY", "AZURE_STORAGE_KEY"),
		sasToken: args.text("sas_token", "ARM_SAS_TOKEN", "AZURE_STORAGE_SAS_TOKEN"),
	}
	identity := readEntraSettings(args)
	environment, known := azureClouds[strings.ToLower(cmp.Or(args.text("environment", "ARM_ENVIRONMENT"), "public"))]

	connection := args.env("AZURE_STORAGE_CONNECTION_STRING")
	connected := parseConnectionString(connection)
	isForThisAccount := account.name == "" || account.name == connected.name
	switch {
	case connection != "" && isForThisAccount:
		account = connected
		if account.key == "" && account.sasToken == "" {
			return nil, errors.New("AZURE_STORAGE_CONNECTION_STRING needs an AccountKey or a SharedAccessSignature")
		}
	case !known:
		return nil, errors.New("ARM_ENVIRONMENT must be public, usgovernment or china")
	case !hostLabel.MatchString(account.name):
		return nil, errors.New(
			"set ARM_STORAGE_ACCOUNT_NAME to the storage account's name, or set AZURE_STORAGE_CONNECTION_STRING")
	default:
		account.endpoint = "https://" + account.name + ".blob." + environment.storageDomain
	}
	endpoint, err := url.Parse(account.endpoint)
	if err != nil || endpoint.Host == "" || strings.ContainsAny(account.endpoint, "@?#") {
		return nil, errors.New("AZURE_STORAGE_CONNECTION_STRING needs an AccountName or a plain BlobEndpoint")
	}
	endpoint.Path = strings.TrimSuffix(endpoint.Path, "/") + "/" + name
	authorize, err := account.authorizer(identity, environment)
	if err != nil {
		return nil, err
	}
	client := l.httpClient(gcp.NewTransport(fetchesAtOnce), gcp.RefuseRedirect)
	return azureContainer{client: client, address: endpoint, authorize: authorize}, nil
}

func parseConnectionString(connection string) azureAccount {
	parts := map[string]string{}
	for part := range strings.SplitSeq(connection, ";") {
		name, setting, _ := strings.Cut(strings.TrimSpace(part), "=")
		parts[name] = setting
	}
	account := azureAccount{
		name: parts["AccountName"], key: parts["AccountKey"],
		sasToken: parts["SharedAccessSignature"], endpoint: parts["BlobEndpoint"],
	}
	if account.endpoint == "" && account.name != "" {
		scheme := cmp.Or(parts["DefaultEndpointsProtocol"], "https")
		domain := cmp.Or(parts["EndpointSuffix"], azureClouds["public"].storageDomain)
		account.endpoint = scheme + "://" + account.name + ".blob." + domain
	}
	return account
}

// get asks for a blob, or for the container itself if blob is "".
func (b azureContainer) get(ctx context.Context, blob string, query url.Values, header http.Header) opener {
	return func() (*http.Response, error) {
		address := *b.address
		if blob != "" {
			address.Path += "/" + blob
		}
		address.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
		if err != nil {
			return nil, err
		}
		maps.Copy(request.Header, header)
		request.Header.Set("X-Ms-Version", azureAPIVersion)
		request.Header.Set("X-Ms-Date", time.Now().UTC().Format(http.TimeFormat))
		if err := b.authorize(request); err != nil {
			return nil, err
		}
		response, err := send(b.client, request)
		if err != nil || response.StatusCode == http.StatusOK || response.StatusCode == http.StatusPartialContent {
			return response, err
		}
		_ = response.Body.Close() // it can repeat the signature
		return nil, azureRefusal(response)
	}
}

func azureRefusal(response *http.Response) error {
	text := fmt.Sprintf("HTTP %d from Azure", response.StatusCode)
	code := response.Header.Get("X-Ms-Error-Code")
	if code != "" {
		text += ": " + code
	}
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		text += " (driftscan needs a key, a SAS token, or the role Storage Blob Data Reader)"
	}
	return errors.New(text)
}

type azurePage struct {
	XMLName    xml.Name `xml:"EnumerationResults"`
	Names      []string `xml:"Blobs>Blob>Name"`
	NextMarker string
}

func (b azureContainer) list(ctx context.Context, prefix string) ([]string, error) {
	return listPages(func(marker string) ([]string, string, error) {
		query := url.Values{"restype": {"container"}, "comp": {"list"}}
		if prefix != "" {
			query.Set("prefix", prefix)
		}
		if marker != "" {
			query.Set("marker", marker)
		}
		page, err := downloadXML[azurePage](ctx, b.get(ctx, "", query, nil))
		return page.Names, page.NextMarker, err
	})
}

func (b azureContainer) read(ctx context.Context, object string, use func(io.Reader) error) error {
	return download(ctx, b.get(ctx, object, nil, nil), use)
}

// lock reads the blob's lease, and the record that Terraform keeps in its metadata. It asks for
// one byte, since scans send only GETs.
func (b azureContainer) lock(ctx context.Context, object string) *tfstate.Lock {
	open := b.get(ctx, object, nil, http.Header{"X-Ms-Range": {"bytes=0-0"}})
	response, err := open()
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if response.Header.Get("X-Ms-Lease-Status") != "locked" {
		return nil
	}
	record, _ := base64.StdEncoding.DecodeString(response.Header.Get("X-Ms-Meta-Terraformlockid"))
	return tfstate.ParseLock(record)
}
