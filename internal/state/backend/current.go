package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/textio"
	"driftscan/internal/base/value"
	"driftscan/internal/code/tfconfig"
	"driftscan/internal/state/tfstate"
)

const maxPointerSize = 16 << 20

// LoadCurrent reads the state that Terraform would use in the working folder.
func (l *Loader) LoadCurrent(ctx context.Context) ([]*tfstate.State, error) {
	current, err := parallel.Await(ctx, func() (place, error) {
		home, err := CurrentHome(".", l.Env)
		if err != nil {
			return place{}, err
		}
		return l.currentPlace(ctx, home.in(home.Workspace))
	})
	if err != nil {
		return nil, err
	}
	loaded := l.fetchAll(ctx, []place{current})
	return loaded.States, errors.Join(loaded.Unreadable...)
}

// CurrentHome returns the backend and the workspace that `terraform init` and `workspace select` left in a folder.
func CurrentHome(folder string, getenv func(string) string) (Home, error) {
	pointer, err := readPointer(tfconfig.DataFolder(folder, getenv("TF_DATA_DIR")))
	kind := pointer.At("backend.type").Text()
	return Home{
		Folder: folder, IsDeclared: kind != "", Workspace: tfconfig.SelectedWorkspace(folder, getenv),
		kind: cmp.Or(kind, "local"), arguments: pointer.At("backend.config"), getenv: getenv,
	}, err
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

var errNoLocalState = errors.New("no state to compare with")

func (l *Loader) currentPlace(ctx context.Context, backend folderBackend) (place, error) {
	address, err := backend.address()
	if err != nil {
		return place{}, err
	}
	defer l.warnOfUnused(backend)
	if backend.kind == "local" {
		if _, err := os.Stat(address); err != nil {
			return place{}, fmt.Errorf("%w, since there is no backend and no %s here: "+
				"give --state, or --config to find the stacks below a folder", errNoLocalState, address)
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
	if len(unused) > 0 && !backend.arguments.isFromCode {
		const warning = "driftscan does not use these settings of the %s backend: %s. If the state needs them, %s"
		l.Warn(fmt.Sprintf(warning, backend.kind, strings.Join(unused, ", "), pipeAdvice))
	}
}
