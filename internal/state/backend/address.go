package backend

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"

	"driftscan/internal/code/tfconfig"
)

// folderBackend is a root module's backend, with one of its workspaces.
type folderBackend struct {
	kind      string
	arguments arguments
	workspace string
	// folder is the root module's, from which a local path starts.
	folder string
}

// address returns where the backend keeps the workspace's state, as --state would name it.
func (b folderBackend) address() (string, error) {
	text := b.arguments.text
	named := b.workspace != tfconfig.DefaultWorkspace
	switch b.kind {
	case "local":
		folder := cmp.Or(text("workspace_dir"), "terraform.tfstate.d")
		file := cmp.Or(text("path"), "terraform.tfstate")
		if named {
			file = filepath.Join(folder, b.workspace, "terraform.tfstate")
		}
		if filepath.IsAbs(file) {
			return file, nil
		}
		return filepath.Join(b.folder, file), nil
	case "gcs":
		return "gs://" + path.Join(text("bucket"), text("prefix"), b.workspace+".tfstate"), nil
	case "s3":
		key, prefix := text("key"), "env:"
		if b.arguments.get("workspace_key_prefix").IsSet() { // it may be ""
			prefix = text("workspace_key_prefix")
		}
		if named {
			key = path.Join(prefix, b.workspace, key)
		}
		return "s3://" + text("bucket") + "/" + key, nil
	case "azurerm":
		key := text("key")
		if named {
			key += "env:" + b.workspace
		}
		return "azblob://" + text("container_name") + "/" + key, nil
	case "http":
		return text("address", "TF_HTTP_ADDRESS"), nil
	case "cloud", "remote":
		name := cmp.Or(text("workspaces.name"), text("workspaces.prefix")+b.workspace)
		return "tfc://" + text("organization", "TF_CLOUD_ORGANIZATION") + "/" + name, nil
	default:
		return "", fmt.Errorf("driftscan does not read the %s backend of this folder: %s", b.kind, pipeAdvice)
	}
}
