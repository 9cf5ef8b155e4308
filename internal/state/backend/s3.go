package backend

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/smithy-go/encoding/httpbinding"

	"driftscan/internal/base/redact"
	"driftscan/internal/live/gcp"
	"driftscan/internal/state/tfstate"
)

// emptyPayloadHash is the SHA-256 of a GET's body.
const emptyPayloadHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

// s3Bucket signs its two kinds of GET with the SDK's signer. The SDK's S3 client would add megabytes.
type s3Bucket struct {
	name        string
	client      *http.Client
	credentials aws.CredentialsProvider
	endpoint    s3Endpoint
	// region changes if S3 says that the bucket is elsewhere.
	region atomic.Pointer[string]
	// decryption has the headers for a customer-supplied key.
	decryption http.Header
}

func (l *Loader) openS3(ctx context.Context, name string, args arguments) (bucket, error) {
	args.skip("encrypt", "kms_key_id", "acl", "state_tags", "lock_tags", "skip_s3_checksum", "use_lockfile",
		"dynamodb_table", "dynamodb_endpoint", "endpoints.dynamodb")
	endpoint := readS3Endpoint(args)
	customerKey := args.text("sse_customer_key", "AWS_SSE_CUSTOMER_KEY")
	loaded, err := readAWSSettings(args).load(ctx)
	if err != nil {
		return nil, redact.Error(err)
	}
	decryption, err := decryptionHeaders(customerKey)
	if err != nil {
		return nil, err
	}
	transport := gcp.NewTransport(fetchesAtOnce)
	if built, ok := loaded.HTTPClient.(*awshttp.BuildableClient); ok {
		transport.TLSClientConfig = built.GetTransport().TLSClientConfig // with any CA bundle
	}
	b := &s3Bucket{
		name: name, client: l.httpClient(transport, gcp.RefuseRedirect), credentials: loaded.Credentials,
		endpoint: endpoint.withDefaults(ctx, loaded), decryption: decryption,
	}
	if b.endpoint.custom != "" && !args.block.Exists() {
		b.endpoint.pathStyle = true // no variable can ask for it, and most servers other than AWS need it
	}
	b.region.Store(&loaded.Region)
	return b, nil
}

func readS3Endpoint(args arguments) s3Endpoint {
	older := args.text("endpoint", "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT")
	return s3Endpoint{
		custom:    cmp.Or(args.text("endpoints.s3"), older),
		pathStyle: cmp.Or(args.flag("use_path_style"), args.flag("force_path_style")),
		fips:      args.flag("use_fips_endpoint"),
		dualStack: args.flag("use_dualstack_endpoint"),
	}
}

func decryptionHeaders(encodedKey string) (http.Header, error) {
	header := http.Header{}
	if encodedKey == "" {
		return header, nil
	}
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	if err != nil {
		return nil, errors.New("AWS_SSE_CUSTOMER_KEY is not in base64")
	}
	sum := md5.Sum(key)
	header.Set("X-Amz-Server-Side-Encryption-Customer-Algorithm", "AES256")
	header.Set("X-Amz-Server-Side-Encryption-Customer-Key", encodedKey)
	header.Set("X-Amz-Server-Side-Encryption-Customer-Key-Md5", base64.StdEncoding.EncodeToString(sum[:]))
	return header, nil
}

// get asks for an object, or for the bucket itself if object is "".
// It asks again in the bucket's own region if S3 names another.
func (b *s3Bucket) get(ctx context.Context, object string, query url.Values, header http.Header) opener {
	return func() (*http.Response, error) {
		for moved := false; ; moved = true {
			region := *b.region.Load()
			request, err := b.signedRequest(ctx, region, object, query, header)
			if err != nil {
				return nil, err
			}
			response, err := send(b.client, request)
			if err != nil || response.StatusCode == http.StatusOK {
				return response, err
			}
			refusal := readS3Refusal(response)
			_ = response.Body.Close()
			if moved || refusal.Region == "" || refusal.Region == region {
				return nil, refusal
			}
			b.region.Store(&refusal.Region)
		}
	}
}

func (b *s3Bucket) signedRequest(
	ctx context.Context, region, object string, query url.Values, header http.Header,
) (*http.Request, error) {
	address, service, err := b.endpoint.bucketAddress(ctx, b.name, region)
	if err != nil {
		return nil, err
	}
	address += "/" + httpbinding.EscapePath(object, false)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	maps.Copy(request.Header, header)
	request.Header.Set("X-Amz-Content-Sha256", emptyPayloadHash)
	keys, err := b.credentials.Retrieve(ctx)
	if err != nil {
		return nil, fmt.Errorf("no usable AWS credentials: %w", redact.Error(err))
	}
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = true }) // S3 escapes only once
	return request, signer.SignHTTP(ctx, keys, request, emptyPayloadHash, service, region, time.Now())
}

// s3Refusal leaves out the rest of S3's error, which can repeat the request's signature and token.
type s3Refusal struct {
	Code, Message string
	Region        string // where the bucket is, if S3 says
	status        int
}

func readS3Refusal(response *http.Response) s3Refusal {
	const longest = 64 << 10
	refusal := s3Refusal{status: response.StatusCode}
	_ = xml.NewDecoder(io.LimitReader(response.Body, longest)).Decode(&refusal) // the status is enough without it
	refusal.Region = cmp.Or(response.Header.Get("X-Amz-Bucket-Region"), refusal.Region)
	return refusal
}

func (r s3Refusal) Error() string {
	text := fmt.Sprintf("HTTP %d from S3", r.status)
	if r.Code != "" {
		text += ": " + r.Code + ": " + strings.TrimSuffix(r.Message, ".")
	}
	if r.status == http.StatusForbidden {
		text += " (driftscan needs s3:GetObject, and s3:ListBucket to search)"
	}
	return text
}

type s3Page struct {
	XMLName               xml.Name `xml:"ListBucketResult"`
	Keys                  []string `xml:"Contents>Key"`
	IsTruncated           bool
	NextContinuationToken string
}

func (b *s3Bucket) list(ctx context.Context, prefix string) ([]string, error) {
	return listPages(func(token string) ([]string, string, error) {
		query := url.Values{"list-type": {"2"}, "prefix": {prefix}}
		if token != "" {
			query.Set("continuation-token", token)
		}
		page, err := downloadXML[s3Page](ctx, b.get(ctx, "", query, nil))
		switch {
		case err != nil || !page.IsTruncated:
			return page.Keys, "", err
		case page.NextContinuationToken == "":
			return nil, "", errors.New("the server cut the list short, and gave no token for the rest")
		default:
			return page.Keys, page.NextContinuationToken, nil
		}
	})
}

func (b *s3Bucket) read(ctx context.Context, object string, use func(io.Reader) error) error {
	return download(ctx, b.get(ctx, object, nil, b.decryption), use)
}

// lock sees use_lockfile's lock. One in DynamoDB can be read only with a POST.
func (b *s3Bucket) lock(ctx context.Context, object string) *tfstate.Lock {
	return lockFile(func(use func(io.Reader) error) error { return b.read(ctx, object+".tflock", use) })
}
