package snapshot

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"driftscan/internal/base/parallel"
	"driftscan/internal/base/redact"
	"driftscan/internal/base/textio"
	"driftscan/internal/live/gcp"
	"driftscan/internal/types/catalog"
)

// Open loads a file, a Cloud Storage object, or all objects under a gs:// prefix, as an export by type has them.
// It keeps what is wanted for Search too.
func Open(ctx context.Context, types *catalog.Catalog, name string, client *gcp.Client, wanted Wanted) (*Store, error) {
	store, err := parallel.Await(ctx, func() (*Store, error) {
		store := NewStore(types)
		store.kept.resources, store.kept.policies = setOf(wanted.Resources), setOf(wanted.Policies)
		if path, ok := strings.CutPrefix(name, "gs://"); ok {
			return store, store.download(ctx, client, path)
		}
		if strings.Contains(name, "://") {
			return nil, errors.New("only a file or a gs:// address can be read: download it first")
		}
		file, err := textio.Open(name, MaxSize)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return store, store.Load(name, file)
	})
	if err == nil {
		err = store.Check()
	}
	if err != nil {
		return nil, fmt.Errorf("snapshot %s: %w", redact.Address(name), err)
	}
	return store, nil
}

func (s *Store) download(ctx context.Context, client *gcp.Client, path string) error {
	_, query, _ := strings.Cut(path, "?")
	if redact.HasUser("gs://"+path) || strings.Contains(query, "=") {
		return errors.New("a gs:// address takes no user, password or query: give gs://BUCKET/OBJECT")
	}
	bucket, prefix, _ := strings.Cut(path, "/")
	load := func(object string) error {
		// A second attempt passes over the assets that the first has added.
		read := func(content io.Reader) error { return s.Load("gs://"+bucket+"/"+object, content) }
		return client.ReadObject(ctx, bucket, object, "", read)
	}
	if prefix != "" && !strings.HasSuffix(prefix, "/") {
		err := load(prefix)
		if refusal, ok := errors.AsType[*gcp.Refusal](err); !ok || refusal.Status != http.StatusNotFound {
			return err
		}
		prefix += "/"
	}
	objects, err := client.ListObjects(ctx, bucket, prefix)
	if err != nil {
		return err
	}
	isFolder := func(object string) bool { return strings.HasSuffix(object, "/") }
	objects = slices.DeleteFunc(objects, isFolder)
	if len(objects) == 0 {
		return errors.New("there is no such object, and none below it")
	}
	for _, object := range objects {
		if err := load(object); err != nil {
			return fmt.Errorf("%s: %w", object, err)
		}
	}
	return nil
}
