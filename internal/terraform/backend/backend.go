package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"driftscan/internal/terraform/tfstate"
	"driftscan/internal/textio"
	"driftscan/internal/value"
)

// A backend's settings reach its client as if they were environment variables, which they beat.
// These have no variable of Terraform's, and names that no variable can have.
const (
	exactly       = "=the path is one object"
	awsProfile    = "=profile"
	awsAccessKey  = "=access_key"
	awsSecretKey  = "=secret_key"
	awsToken      = "=token"
	awsRole       = "=role_arn"
	awsExternalID = "=external_id"
	cloudToken    = "=cloud token"
)

var backendSettings = map[string]map[string]string{
	"gcs": {
		"access_token": "GOOGLE_OAUTH_ACCESS_TOKEN", "credentials": "GOOGLE_BACKEND_CREDENTIALS", "encryption_key": "GOOGLE_ENCRYPTION_KEY",
		"impersonate_service_account": "GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT", "storage_custom_endpoint": "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT",
	},
	"s3": {
		"region": "AWS_REGION", "endpoints.s3": "AWS_ENDPOINT_URL_S3", "endpoint": "AWS_ENDPOINT_URL_S3", "sse_customer_key": "AWS_SSE_CUSTOMER_KEY",
		"profile": awsProfile, "access_key": awsAccessKey, "secret_key": awsSecretKey, "token": awsToken,
		"assume_role.role_arn": awsRole, "role_arn": awsRole, "assume_role.external_id": awsExternalID, "external_id": awsExternalID,
	},
	"azurerm": {
		"storage_account_name": "ARM_STORAGE_ACCOUNT_NAME", "access_key": "ARM_ACCESS_KEY", "sas_token": "ARM_SAS_TOKEN",
		"tenant_id": "ARM_TENANT_ID", "client_id": "ARM_CLIENT_ID", "client_secret": "ARM_CLIENT_SECRET", "use_msi": "ARM_USE_MSI",
		"oidc_token": "ARM_OIDC_TOKEN", "oidc_token_file_path": "ARM_OIDC_TOKEN_FILE_PATH",
	},
	"http": {
		"username": "TF_HTTP_USERNAME", "password": "TF_HTTP_PASSWORD", "client_ca_certificate_pem": "TF_HTTP_CLIENT_CA_CERTIFICATE_PEM",
		"client_certificate_pem": "TF_HTTP_CLIENT_CERTIFICATE_PEM", "client_private_key_pem": "TF_HTTP_CLIENT_PRIVATE_KEY_PEM",
	},
	"cloud":  {"hostname": "TF_CLOUD_HOSTNAME", "token": cloudToken},
	"remote": {"hostname": "TF_CLOUD_HOSTNAME", "token": cloudToken},
}

const (
	defaultWorkspace = "default"
	maxPointerSize   = 16 << 20
)

// LoadCurrent reads the state that Terraform would use in the working folder.
func (l *Loader) LoadCurrent(ctx context.Context) ([]*tfstate.State, error) {
	dataFolder := cmp.Or(l.Env("TF_DATA_DIR"), ".terraform")
	selected, _ := textio.ReadFile(filepath.Join(dataFolder, "environment"), maxPointerSize)
	workspace := cmp.Or(l.Env("TF_WORKSPACE"), strings.TrimSpace(string(selected)), defaultWorkspace)

	pointerFile := filepath.Join(dataFolder, "terraform.tfstate")
	pointer := value.NewObject()
	content, err := textio.ReadFile(pointerFile, maxPointerSize)
	if err == nil {
		pointer, err = value.Parse(content)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w: run `terraform init`", pointerFile, value.Explain(err))
	}
	kind, config := cmp.Or(pointer.At("backend.type").Text(), "local"), pointer.At("backend.config")
	address, err := l.backendAddress(kind, config, workspace)
	if err != nil {
		return nil, err
	}
	if kind == "local" {
		if _, err := os.Stat(address); err != nil {
			return nil, fmt.Errorf("no state to compare with, since there is no backend and no %s here: give --state, or run in a folder where `terraform init` has run", address)
		}
		loaded := l.fetchAll(ctx, []place{localFile(address, false)})
		return loaded.States, errors.Join(loaded.Unreadable...)
	}
	settings := map[string]string{exactly: "true"}
	for argument, variable := range backendSettings[kind] {
		settings[variable] = cmp.Or(settings[variable], config.At(argument).Text())
	}
	places, err := l.findRemote(ctx, address, overlay(l.Env, settings))
	if err != nil {
		return nil, fmt.Errorf("state %s: %w", withoutCredentials(address), err)
	}
	loaded := l.fetchAll(ctx, places)
	return loaded.States, errors.Join(loaded.Unreadable...)
}

// backendAddress returns where a backend keeps a workspace's state, as --state would name it.
func (l *Loader) backendAddress(kind string, config value.Value, workspace string) (string, error) {
	setting := func(name string) string { return config.At(name).Text() }
	named := workspace != defaultWorkspace
	switch key := setting("key"); kind {
	case "local":
		if named {
			return filepath.Join(cmp.Or(setting("workspace_dir"), "terraform.tfstate.d"), workspace, "terraform.tfstate"), nil
		}
		return cmp.Or(setting("path"), "terraform.tfstate"), nil
	case "gcs":
		return "gs://" + path.Join(setting("bucket"), setting("prefix"), workspace+".tfstate"), nil
	case "s3":
		if prefix := config.Get("workspace_key_prefix"); named && prefix.IsSet() {
			key = path.Join(prefix.Text(), workspace, key)
		} else if named {
			key = path.Join("env:", workspace, key)
		}
		return "s3://" + setting("bucket") + "/" + key, nil
	case "azurerm":
		if named {
			key += "env:" + workspace
		}
		return "azblob://" + setting("container_name") + "/" + key, nil
	case "http":
		return cmp.Or(setting("address"), l.Env("TF_HTTP_ADDRESS")), nil
	case "cloud", "remote":
		organization := cmp.Or(setting("organization"), l.Env("TF_CLOUD_ORGANIZATION"))
		return "tfc://" + organization + "/" + cmp.Or(setting("workspaces.name"), setting("workspaces.prefix")+workspace), nil
	default:
		return "", fmt.Errorf("driftscan does not read the %s backend of this folder: %s", kind, pipeAdvice)
	}
}
