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

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

const maxPointerSize = 16 << 20

// folderBackend is what `terraform init` and `terraform workspace select` left in a folder.
type folderBackend struct {
	kind      string
	arguments arguments
	workspace string
}

// LoadCurrent reads the state that Terraform would use in the Folder.
func (l *Loader) LoadCurrent(ctx context.Context) ([]*tfstate.State, error) {
	backend, err := parallel.Await(ctx, l.readFolderBackend)
	if err != nil {
		return nil, err
	}
	address, err := backend.address()
	if err != nil {
		return nil, err
	}
	current, err := parallel.Await(ctx, func() (place, error) { return l.currentPlace(ctx, backend, address) })
	if ctx.Err() == nil { // otherwise the arguments may still be in use
		l.warnOfUnused(backend)
	}
	if err != nil {
		return nil, err
	}
	loaded := l.fetchAll(ctx, []place{current})
	return loaded.States, errors.Join(loaded.Unreadable...)
}

func (l *Loader) readFolderBackend() (folderBackend, error) {
	pointer, err := readPointer(tfconfig.DataFolder(l.Folder, l.Env("TF_DATA_DIR")))
	if err != nil {
		return folderBackend{}, err
	}
	return folderBackend{
		kind:      cmp.Or(pointer.At("backend.type").Text(), "local"),
		arguments: newArguments(pointer.At("backend.config"), l.Env),
		workspace: tfconfig.SelectedWorkspace(l.Folder, l.Env),
	}, nil
}

// readPointer returns what `terraform init` recorded of the backend, which is nothing if it has not run.
func readPointer(dataFolder string) (value.Value, error) {
	pointerFile := filepath.Join(dataFolder, "terraform.tfstate")
	pointer := value.NewObject()
	content, err := textio.ReadFile(pointerFile, maxPointerSize)
	if err == nil {
		pointer, err = value.Parse(content)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return value.Value{}, fmt.Errorf("%s: %w: run `terraform init`", pointerFile, value.Explain(err))
	}
	return pointer, nil
}

func (l *Loader) currentPlace(ctx context.Context, backend folderBackend, address string) (place, error) {
	if backend.kind == "local" {
		if !filepath.IsAbs(address) {
			address = filepath.Join(l.Folder, address)
		}
		if _, err := os.Stat(address); err != nil {
			return place{}, fmt.Errorf("no state to compare with, since there is no backend and no %s here: "+
				"give --state, or run in a folder where `terraform init` has run", address)
		}
		return localFile(address, false), nil
	}
	current, err := l.remotePlace(ctx, address, backend.arguments)
	if err != nil {
		return place{}, fmt.Errorf("state %s: %w", shown(address), err)
	}
	return current, nil
}

func (l *Loader) warnOfUnused(backend folderBackend) {
	unused := backend.arguments.unused()
	if len(unused) > 0 {
		const warning = "driftscan does not use these settings of the %s backend: %s. If the state needs them, %s"
		l.Warn(fmt.Sprintf(warning, backend.kind, strings.Join(unused, ", "), pipeAdvice))
	}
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
			return filepath.Join(folder, b.workspace, "terraform.tfstate"), nil
		}
		return file, nil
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
