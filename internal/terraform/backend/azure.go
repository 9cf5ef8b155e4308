package backend

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/blob"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/lease"

	"driftscan/internal/gcp"
	"driftscan/internal/retry"
	"driftscan/internal/secret"
	"driftscan/internal/terraform/tfstate"
)

type azureContainer struct{ client *container.Client }

func (l *Loader) openAzure(_ context.Context, name string, env gcp.Env) (bucket, error) {
	options := &container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: l.httpClient(gcp.NewTransport(fetchesAtOnce), gcp.RefuseRedirect), Retry: policy.RetryOptions{MaxRetries: -1},
	}}
	account, _ := env.First("ARM_STORAGE_ACCOUNT_NAME", "AZURE_STORAGE_ACCOUNT")
	key, _ := env.First("ARM_ACCESS_KEY", "AZURE_STORAGE_KEY")
	signature, _ := env.First("ARM_SAS_TOKEN", "AZURE_STORAGE_SAS_TOKEN")
	address := "https://" + account + ".blob.core.windows.net/" + name
	var client *container.Client
	var err error
	switch connection := env("AZURE_STORAGE_CONNECTION_STRING"); {
	case connection != "" && (account == "" || strings.Contains(connection+";", "AccountName="+account+";")):
		client, err = container.NewClientFromConnectionString(connection, name, options)
	case account == "" || strings.ContainsAny(account, "./:@?#"):
		err = errors.New("set ARM_STORAGE_ACCOUNT_NAME to the storage account's name, or set AZURE_STORAGE_CONNECTION_STRING")
	case key != "":
		var credential *container.SharedKeyCredential
		if credential, err = container.NewSharedKeyCredential(account, key); err == nil {
			client, err = container.NewClientWithSharedKeyCredential(address, credential, options)
		}
	case signature != "":
		client, err = container.NewClientWithNoCredential(address+"?"+strings.TrimPrefix(signature, "?"), options)
	default:
		var credential azcore.TokenCredential
		if credential, err = entraCredential(env); err == nil {
			client, err = container.NewClient(address, credential, options)
		}
	}
	return azureContainer{client}, azureError(err)
}

func entraCredential(env gcp.Env) (azcore.TokenCredential, error) {
	tenant, client := env("ARM_TENANT_ID"), env("ARM_CLIENT_ID")
	switch {
	case env("ARM_CLIENT_SECRET") != "":
		return azidentity.NewClientSecretCredential(tenant, client, env("ARM_CLIENT_SECRET"), nil)
	case env("ARM_OIDC_TOKEN") != "" || env("ARM_OIDC_TOKEN_FILE_PATH") != "":
		return azidentity.NewClientAssertionCredential(tenant, client, func(context.Context) (string, error) {
			if token := env("ARM_OIDC_TOKEN"); token != "" {
				return token, nil
			}
			token, err := os.ReadFile(env("ARM_OIDC_TOKEN_FILE_PATH"))
			return strings.TrimSpace(string(token)), err
		}, nil)
	case env("ARM_USE_MSI") == "true" && client != "":
		return azidentity.NewManagedIdentityCredential(&azidentity.ManagedIdentityCredentialOptions{ID: azidentity.ClientID(client)})
	default: // AZURE_* variables, a managed identity, or the Azure CLI's sign-in
		return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{TenantID: tenant})
	}
}

// azureError shortens the SDK's errors, which quote whole answers and signed addresses.
func azureError(err error) error {
	if refusal, ok := errors.AsType[*azcore.ResponseError](err); ok {
		return fmt.Errorf("HTTP %d from Azure: %s (driftscan needs a key, a SAS token, or the role Storage Blob Data Reader)", refusal.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return errors.New(secret.Scrub(err.Error()))
	}
	return nil
}

func (b azureContainer) list(ctx context.Context, prefix string) ([]string, error) {
	var names []string
	pages := b.client.NewListBlobsFlatPager(&container.ListBlobsFlatOptions{Prefix: &prefix})
	for seen := map[string]bool{}; pages.More(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, azureError(err)
		}
		if page.Segment == nil || page.NextMarker != nil && seen[*page.NextMarker] {
			return nil, gcp.ErrEndlessList
		} else if page.NextMarker != nil {
			seen[*page.NextMarker] = true
		}
		for _, item := range page.Segment.BlobItems {
			names = append(names, *item.Name)
		}
	}
	return names, nil
}

func (b azureContainer) read(ctx context.Context, object string, use func(io.Reader) error) error {
	return retry.Download(ctx, use, func() (io.ReadCloser, error) {
		found, err := b.client.NewBlobClient(object).DownloadStream(ctx, nil)
		return found.Body, azureError(err)
	})
}

// lock reads the blob's lease, and the record that Terraform keeps in its metadata. It asks for
// one byte, since scans send only GETs.
func (b azureContainer) lock(ctx context.Context, object string) *tfstate.Lock {
	found, err := b.client.NewBlobClient(object).DownloadStream(ctx, &blob.DownloadStreamOptions{Range: blob.HTTPRange{Count: 1}})
	if err != nil {
		return nil
	}
	defer found.Body.Close()
	if found.LeaseStatus == nil || *found.LeaseStatus != lease.StatusTypeLocked {
		return nil
	}
	var record []byte
	for name, encoded := range found.Metadata {
		if strings.EqualFold(name, "terraformlockid") {
			record, _ = base64.StdEncoding.DecodeString(*encoded)
		}
	}
	return tfstate.ParseLock(record)
}
