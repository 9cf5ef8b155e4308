package backend

import (
	"cmp"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"driftscan/internal/gcp"
	"driftscan/internal/retry"
	"driftscan/internal/terraform/tfstate"
)

type s3Bucket struct {
	client *s3.Client
	name   string
	// region is set once S3 has said that the bucket is elsewhere.
	region                 atomic.Pointer[string]
	algorithm, key, keyMD5 *string // for a customer-supplied key
}

func (l *Loader) openS3(ctx context.Context, name string, env gcp.Env) (bucket, error) {
	region, _ := env.First("AWS_REGION", "AWS_DEFAULT_REGION")
	options := []func(*config.LoadOptions) error{
		config.WithRegion(region), config.WithDefaultRegion("us-east-1"), config.WithSharedConfigProfile(env(awsProfile)),
	}
	if env(awsAccessKey) != "" {
		options = append(options, config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(env(awsAccessKey), env(awsSecretKey), env(awsToken))))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, err
	}
	if role := env(awsRole); role != "" {
		settings.Credentials = aws.NewCredentialsCache(stscreds.NewAssumeRoleProvider(sts.NewFromConfig(settings), role, func(o *stscreds.AssumeRoleOptions) {
			if id := env(awsExternalID); id != "" {
				o.ExternalID = &id
			}
		}))
	}
	b := &s3Bucket{name: name}
	b.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		if endpoint, _ := env.First("AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT"); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
		o.UsePathStyle = o.BaseEndpoint != nil // every S3-compatible server takes it
		o.Retryer, o.DisableLogOutputChecksumValidationSkipped = aws.NopRetryer{}, true
		o.HTTPClient = l.httpClient(sdkTransport(settings.HTTPClient), gcp.RefuseRedirect)
	})
	if encoded := env("AWS_SSE_CUSTOMER_KEY"); encoded != "" {
		key, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil {
			return nil, errors.New("AWS_SSE_CUSTOMER_KEY is not in base64")
		}
		sum := md5.Sum(key)
		b.algorithm, b.key, b.keyMD5 = new("AES256"), &encoded, new(base64.StdEncoding.EncodeToString(sum[:]))
	}
	return b, nil
}

// sdkTransport keeps what the SDK has set up, such as AWS_CA_BUNDLE.
func sdkTransport(client aws.HTTPClient) *http.Transport {
	if built, ok := client.(*awshttp.BuildableClient); ok {
		return built.GetTransport()
	}
	return gcp.NewTransport(fetchesAtOnce)
}

// inItsRegion makes a call, and again in the bucket's own region if S3 names another.
func (b *s3Bucket) inItsRegion(call func(func(*s3.Options)) error) error {
	setRegion := func(o *s3.Options) { o.Region = cmp.Or(aws.ToString(b.region.Load()), o.Region) }
	err := call(setRegion)
	if answer, ok := errors.AsType[*awshttp.ResponseError](err); ok && answer.Response != nil && answer.Response.Response != nil {
		if region := answer.Response.Header.Get("X-Amz-Bucket-Region"); region != "" {
			b.region.Store(&region)
			err = call(setRegion)
		}
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("S3 says %s: %s (driftscan needs s3:GetObject, and s3:ListBucket to search)", refusal.ErrorCode(), refusal.ErrorMessage())
	}
	return err
}

func (b *s3Bucket) list(ctx context.Context, prefix string) ([]string, error) {
	var names []string
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix})
	for seen := map[string]bool{}; pages.HasMorePages(); {
		var page *s3.ListObjectsV2Output
		if err := b.inItsRegion(func(option func(*s3.Options)) (err error) {
			page, err = pages.NextPage(ctx, option)
			return err
		}); err != nil {
			return nil, err
		}
		token := aws.ToString(page.NextContinuationToken)
		if seen[token] {
			return nil, gcp.ErrEndlessList
		}
		seen[token] = true
		for _, object := range page.Contents {
			names = append(names, aws.ToString(object.Key))
		}
	}
	return names, nil
}

func (b *s3Bucket) read(ctx context.Context, object string, use func(io.Reader) error) error {
	return retry.Download(ctx, use, func() (body io.ReadCloser, err error) {
		err = b.inItsRegion(func(option func(*s3.Options)) error {
			found, err := b.client.GetObject(ctx, &s3.GetObjectInput{
				Bucket: &b.name, Key: &object, SSECustomerAlgorithm: b.algorithm, SSECustomerKey: b.key, SSECustomerKeyMD5: b.keyMD5,
			}, option)
			if err == nil {
				body = found.Body
			}
			return err
		})
		return body, err
	})
}

// lock sees use_lockfile's lock. One in DynamoDB can be read only with a POST.
func (b *s3Bucket) lock(ctx context.Context, object string) *tfstate.Lock {
	return lockFile(func(use func(io.Reader) error) error { return b.read(ctx, object+".tflock", use) })
}
