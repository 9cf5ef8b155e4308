package backend

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"driftscan/internal/base/redact"
	"driftscan/internal/base/value"
)

const pipeAdvice = "pipe the state in with `terraform state pull | driftscan report --state -`"

var (
	bucketSchemes = map[string]func(*Loader, context.Context, string, arguments) (bucket, error){
		"gs":      (*Loader).openCloudStorage,
		"s3":      (*Loader).openS3,
		"azblob":  (*Loader).openAzure,
		"azurerm": (*Loader).openAzure,
	}
	// query tells a signed address from a glob with a ? in it.
	query = regexp.MustCompile(`[?#].*=`)
	// bareUser is the start of user:password@host, but not of a path on Windows.
	bareUser = regexp.MustCompile(`^[^/\\:]{2,}:.*@`)
	// secretSetting is a connection string from its first secret on.
	secretSetting = regexp.MustCompile(`(?is)((?:password|pwd|key|token|secret|sig|signature)\s*=).*`)

	errAddressInCode = errors.New("an HTTP backend's address is not taken from the code, since a pull request " +
		"could send its password elsewhere: run `terraform init`, or give the address to --state")
	errSecretInAddress = errors.New("it takes no password or query: give credentials in the backend's variables")
)

// findRemote returns the states at an address that --state gives.
func (l *Loader) findRemote(ctx context.Context, address string) ([]place, error) {
	fromEnv := newArguments(value.Value{}, l.Env)
	scheme, rest, _ := strings.Cut(address, "://")
	if bucketSchemes[strings.ToLower(scheme)] == nil {
		only, err := l.remotePlace(ctx, address, fromEnv)
		if err != nil {
			return nil, err
		}
		return []place{only}, nil
	}
	if query.MatchString(rest) {
		return nil, errSecretInAddress
	}
	store, path, err := l.openStore(ctx, address, fromEnv)
	if err != nil {
		return nil, err
	}
	return l.findObjects(ctx, store, path)
}

// remotePlace returns the one state at an address, which is never taken for a prefix or a glob.
func (l *Loader) remotePlace(ctx context.Context, address string, args arguments) (place, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	switch strings.ToLower(scheme) {
	case "http", "https":
		if args.isFromCode && address != l.Env("TF_HTTP_ADDRESS") {
			return place{}, errAddressInCode
		}
		return l.httpState(address, readHTTPSettings(args))
	case "tfc", "tfcloud":
		return l.workspaceState(rest, readHCPSettings(args))
	}
	store, object, err := l.openStore(ctx, address, args)
	return store.place(object, false), err
}

// openStore returns an address's bucket, and the path in it.
func (l *Loader) openStore(ctx context.Context, address string, args arguments) (store, string, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	name, path, _ := strings.Cut(rest, "/")
	open := bucketSchemes[strings.ToLower(scheme)]
	switch {
	case open == nil:
		return store{}, "", fmt.Errorf("driftscan does not read %s:// addresses: %s", shown(scheme), pipeAdvice)
	case name == "":
		return store{}, "", fmt.Errorf("it names no bucket: write %s://BUCKET/PATH", scheme)
	case strings.ContainsAny(name, "@:?#;"):
		return store{}, "", errSecretInAddress
	}
	opened, err := open(l, ctx, name, args)
	return store{bucket: opened, root: scheme + "://" + name + "/"}, path, err
}

// shown returns a source as errors and reports name it: without any password, token or signature.
func shown(source string) string {
	scheme, rest, isAddress := strings.Cut(source, "://")
	if !isAddress || strings.Contains(scheme, "=") { // perhaps a connection string
		source = secretSetting.ReplaceAllString(source, "$1...")
	}
	inBucket := bucketSchemes[strings.ToLower(strings.TrimPrefix(scheme, "tfstate+"))] != nil
	switch {
	case !isAddress:
		return bareUser.ReplaceAllString(source, "")
	case inBucket && !strings.ContainsAny(rest, "=@#;:"): // a ? is then a glob's
		return source
	default:
		return redact.Address(source)
	}
}
