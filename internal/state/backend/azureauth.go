package backend

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"driftscan/internal/base/redact"
	"driftscan/internal/base/textio"
)

type azureCloud struct {
	storageDomain string
	signIn        cloud.Configuration
}

// azureClouds has the values of the backend's environment setting.
// The public cloud is the SDK's default, which leaves room for AZURE_AUTHORITY_HOST.
var azureClouds = map[string]azureCloud{
	"public":       {storageDomain: "core.windows.net"},
	"global":       {storageDomain: "core.windows.net"},
	"usgovernment": {"core.usgovcloudapi.net", cloud.AzureGovernment},
	"china":        {"core.chinacloudapi.cn", cloud.AzureChina},
}

// authorizer picks a key, then a SAS token, then an Entra identity, as the backend does.
func (a azureAccount) authorizer(identity entraSettings, environment azureCloud) (func(*http.Request) error, error) {
	switch {
	case a.key != "":
		key, err := base64.StdEncoding.DecodeString(a.key)
		if err != nil {
			return nil, errors.New("the storage account's key is not in base64")
		}
		return sharedKey{a.name, key}.authorize, nil
	case a.sasToken != "":
		token, err := url.ParseQuery(strings.TrimPrefix(a.sasToken, "?"))
		if err != nil {
			return nil, errors.New("the SAS token is not a valid query string")
		}
		return sasToken(token).authorize, nil
	default:
		credential, err := identity.credential(azcore.ClientOptions{Cloud: environment.signIn})
		if err != nil {
			return nil, fmt.Errorf("no usable Azure credentials: %w", redact.Error(err))
		}
		return (&entraTokens{credential: credential}).authorize, nil
	}
}

type sharedKey struct {
	account string
	key     []byte
}

// authorize signs a GET whose only headers are x-ms ones.
func (k sharedKey) authorize(request *http.Request) error {
	const standardHeaders = 11 // each has a line, here an empty one
	lines := append([]string{request.Method}, make([]string, standardHeaders)...)
	for _, name := range slices.Sorted(maps.Keys(request.Header)) {
		lines = append(lines, strings.ToLower(name)+":"+request.Header.Get(name))
	}
	lines = append(lines, "/"+k.account+request.URL.EscapedPath())
	query := request.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		lines = append(lines, name+":"+query.Get(name))
	}
	mac := hmac.New(sha256.New, k.key)
	mac.Write([]byte(strings.Join(lines, "\n")))
	request.Header.Set("Authorization", "SharedKey "+k.account+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return nil
}

type sasToken url.Values

func (t sasToken) authorize(request *http.Request) error {
	request.URL.RawQuery = strings.TrimPrefix(request.URL.RawQuery+"&"+url.Values(t).Encode(), "&")
	return nil
}

// entraTokens keeps a token, since the Azure CLI would be run again for each one.
type entraTokens struct {
	credential azcore.TokenCredential

	mu    sync.Mutex
	token azcore.AccessToken
}

func (e *entraTokens) authorize(request *http.Request) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if time.Until(e.token.ExpiresOn) < time.Minute {
		wanted := policy.TokenRequestOptions{Scopes: []string{"https://storage.azure.com/.default"}}
		token, err := e.credential.GetToken(request.Context(), wanted)
		if err != nil {
			return fmt.Errorf("no usable Azure credentials: %w", redact.Error(err))
		}
		e.token = token
	}
	request.Header.Set("Authorization", "Bearer "+e.token.Token)
	return nil
}

type entraSettings struct {
	tenant                       string
	client, clientFile           string
	secret, secretFile           string
	oidcToken, oidcTokenFile     string
	certificate, certificateFile string // PKCS #12, the first in base64
	certificatePassword          string
	managedIdentity              bool
}

func readEntraSettings(args arguments) entraSettings {
	settings := entraSettings{
		tenant:              args.text("tenant_id", "ARM_TENANT_ID"),
		client:              args.text("client_id", "ARM_CLIENT_ID"),
		clientFile:          args.text("client_id_file_path", "ARM_CLIENT_ID_FILE_PATH"),
		secret:              args.text("client_secret", "ARM_CLIENT_SECRET"),
		secretFile:          args.text("client_secret_file_path", "ARM_CLIENT_SECRET_FILE_PATH"),
		oidcToken:           args.text("oidc_token", "ARM_OIDC_TOKEN"),
		oidcTokenFile:       args.text("oidc_token_file_path", "ARM_OIDC_TOKEN_FILE_PATH"),
		certificate:         args.text("client_certificate", "ARM_CLIENT_CERTIFICATE"),
		certificateFile:     args.text("client_certificate_path", "ARM_CLIENT_CERTIFICATE_PATH"),
		certificatePassword: args.text("client_certificate_password", "ARM_CLIENT_CERTIFICATE_PASSWORD"),
		managedIdentity:     args.flag("use_msi", "ARM_USE_MSI"),
	}
	if settings.hasOIDCToken() { // without one, use_oidc asks a CI system for it, which driftscan does not
		args.skip("use_oidc")
	}
	return settings
}

func (s entraSettings) hasOIDCToken() bool { return s.oidcToken != "" || s.oidcTokenFile != "" }

func (s entraSettings) credential(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	client, err := textOrFile(s.client, s.clientFile)
	if err != nil {
		return nil, err
	}
	secret, err := textOrFile(s.secret, s.secretFile)
	if err != nil {
		return nil, err
	}
	switch {
	case s.certificate != "" || s.certificateFile != "":
		return s.fromCertificate(client, options)
	case secret != "":
		return azidentity.NewClientSecretCredential(s.tenant, client, secret,
			&azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	case s.hasOIDCToken():
		token := func(context.Context) (string, error) { return textOrFile(s.oidcToken, s.oidcTokenFile) }
		return azidentity.NewClientAssertionCredential(s.tenant, client, token,
			&azidentity.ClientAssertionCredentialOptions{ClientOptions: options})
	case s.managedIdentity && client != "":
		return azidentity.NewManagedIdentityCredential(
			&azidentity.ManagedIdentityCredentialOptions{ClientOptions: options, ID: azidentity.ClientID(client)})
	default: // AZURE_* variables, a managed identity, or the Azure CLI's sign-in
		return azidentity.NewDefaultAzureCredential(
			&azidentity.DefaultAzureCredentialOptions{ClientOptions: options, TenantID: s.tenant})
	}
}

func (s entraSettings) fromCertificate(client string, options azcore.ClientOptions) (azcore.TokenCredential, error) {
	bundle, err := base64.StdEncoding.DecodeString(s.certificate)
	if s.certificate == "" {
		bundle, err = os.ReadFile(textio.ExpandHome(s.certificateFile))
	}
	if err != nil {
		return nil, fmt.Errorf("the client certificate: %w", err)
	}
	certificates, key, err := azidentity.ParseCertificates(bundle, []byte(s.certificatePassword))
	if err != nil {
		return nil, fmt.Errorf("the client certificate: %w", err)
	}
	return azidentity.NewClientCertificateCredential(s.tenant, client, certificates, key,
		&azidentity.ClientCertificateCredentialOptions{ClientOptions: options})
}
