package backend

import (
	"context"
	"io"
	"strings"

	"driftscan/internal/live/gcp"
	"driftscan/internal/state/tfstate"
)

type cloudStorage struct {
	client              *gcp.Client
	name, encryptionKey string
}

func (l *Loader) openCloudStorage(_ context.Context, name string, args arguments) (bucket, error) {
	args.skip("kms_encryption_key") // Cloud Storage decrypts by itself
	client := l.Google.ForBackend(gcp.Backend{
		AccessToken: args.text("access_token"),
		Credentials: args.text("credentials", "GOOGLE_BACKEND_CREDENTIALS"),
		Impersonate: args.text("impersonate_service_account", "GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT"),
		Delegates:   args.get("impersonate_service_account_delegates").Texts(),
		Endpoint:    args.text("storage_custom_endpoint", "GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT"),
	})
	return cloudStorage{client, name, args.text("encryption_key", "GOOGLE_ENCRYPTION_KEY")}, nil
}

func (b cloudStorage) list(ctx context.Context, prefix string) ([]string, error) {
	return b.client.ListObjects(ctx, b.name, prefix)
}

func (b cloudStorage) read(ctx context.Context, object string, use func(io.Reader) error) error {
	return b.client.ReadObject(ctx, b.name, object, b.encryptionKey, use)
}

func (b cloudStorage) lock(ctx context.Context, object string) *tfstate.Lock {
	return lockFile(func(use func(io.Reader) error) error { // the lock is never encrypted with the state's key
		return b.client.ReadObject(ctx, b.name, strings.TrimSuffix(object, ".tfstate")+".tflock", "", use)
	})
}
