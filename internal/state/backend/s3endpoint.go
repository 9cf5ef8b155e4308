package backend

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// s3Endpoint says where buckets are served.
type s3Endpoint struct {
	custom          string // "" is AWS
	pathStyle       bool
	fips, dualStack bool
}

var (
	hostLabel = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	// directoryBucket is the name of an S3 Express bucket, which has its zone in it.
	directoryBucket = regexp.MustCompile(`--([a-z0-9]+(?:-[a-z0-9]+)+)--x-s3$`)
)

// withDefaults fills in what the SDK's variables and shared configuration say.
func (e s3Endpoint) withDefaults(ctx context.Context, loaded aws.Config) s3Endpoint {
	type source interface {
		GetServiceBaseEndpoint(context.Context, string) (string, bool, error)
		GetIgnoreConfiguredEndpoints(context.Context) (bool, bool, error)
		GetUseFIPSEndpoint(context.Context) (aws.FIPSEndpointState, bool, error)
		GetUseDualStackEndpoint(context.Context) (aws.DualStackEndpointState, bool, error)
	}
	ignoreEndpoints := false
	for _, candidate := range loaded.ConfigSources { // the variables come first
		settings, ok := candidate.(source)
		if !ok {
			continue
		}
		fips, _, _ := settings.GetUseFIPSEndpoint(ctx)
		dualStack, _, _ := settings.GetUseDualStackEndpoint(ctx)
		ignore, _, _ := settings.GetIgnoreConfiguredEndpoints(ctx)
		e.fips = e.fips || fips == aws.FIPSEndpointStateEnabled
		e.dualStack = e.dualStack || dualStack == aws.DualStackEndpointStateEnabled
		ignoreEndpoints = ignoreEndpoints || ignore
		if e.custom == "" && !ignoreEndpoints {
			e.custom, _, _ = settings.GetServiceBaseEndpoint(ctx, "S3")
		}
		if variables, ok := candidate.(config.EnvConfig); ok && e.custom == "" && !ignoreEndpoints {
			e.custom = variables.BaseEndpoint // AWS_ENDPOINT_URL beats a profile's endpoint for S3
		}
	}
	if e.custom == "" {
		e.custom = aws.ToString(loaded.BaseEndpoint)
	}
	return e
}

// bucketAddress returns a bucket's address without a final slash, and the service name to sign with.
func (e s3Endpoint) bucketAddress(ctx context.Context, bucket, region string) (address, service string, err error) {
	if e.custom != "" {
		address, err = e.customAddress(bucket)
		return address, "s3", err
	}
	domain, err := awsDomain(ctx, region)
	if err != nil {
		return "", "", err
	}
	zone := directoryBucket.FindStringSubmatch(bucket)
	service, host := "s3", "s3"
	if zone != nil {
		service, host = "s3express", "s3express"
	}
	if e.fips {
		host += "-fips"
	}
	if zone != nil {
		host += "-" + zone[1]
	}
	if e.dualStack {
		host += ".dualstack"
	}
	host += "." + domain
	wantsPathStyle := zone == nil && e.pathStyle
	if wantsPathStyle || !hostLabel.MatchString(bucket) { // S3's certificate covers no name with a dot
		return "https://" + host + "/" + url.PathEscape(bucket), service, nil
	}
	return "https://" + bucket + "." + host, service, nil
}

func (e s3Endpoint) customAddress(bucket string) (string, error) {
	address, err := url.Parse(strings.TrimSuffix(withScheme(e.custom), "/"))
	if err != nil || address.Host == "" || strings.ContainsAny(e.custom, "@?#") {
		return "", errors.New("the S3 endpoint must be a plain address, with no password or query")
	}
	hasSubdomains := address.Hostname() != "localhost" && net.ParseIP(address.Hostname()) == nil
	if e.pathStyle || !hasSubdomains || !hostLabel.MatchString(bucket) {
		return address.String() + "/" + url.PathEscape(bucket), nil
	}
	address.Host = bucket + "." + address.Host
	return address.String(), nil
}

// awsDomain returns a name such as cn-north-1.amazonaws.com.cn. STS's rules know each partition's.
func awsDomain(ctx context.Context, region string) (string, error) {
	found, err := sts.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, sts.EndpointParameters{Region: &region})
	if err != nil || !hostLabel.MatchString(region) {
		return "", fmt.Errorf("%q is no AWS region", region)
	}
	return strings.TrimPrefix(found.URI.Host, "sts."), nil
}
