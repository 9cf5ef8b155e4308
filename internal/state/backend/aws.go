package backend

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"driftscan/internal/base/textio"
)

// awsSettings are what an s3 backend adds to the SDK's own chain of credentials.
type awsSettings struct {
	region, profile                    string
	accessKey, secretKey, sessionToken string
	credentialFiles, configFiles       []string
	caBundle                           string // a path
	skipMetadata                       bool
	stsEndpoint, stsRegion             string
	role                               awsRole
	webIdentity                        awsWebIdentity
}

type awsRole struct{ arn, externalID, sessionName, sourceIdentity string }

type awsWebIdentity struct{ roleARN, sessionName, token, tokenFile string }

func readAWSSettings(args arguments) awsSettings {
	const web = "assume_role_with_web_identity."
	args.skip("assume_role.duration", "assume_role_duration_seconds", web+"duration",
		"skip_credentials_validation", "skip_region_validation", "skip_requesting_account_id",
		"endpoints.iam", "iam_endpoint", "max_retries", "retry_mode")
	settings := awsSettings{
		region:          args.text("region", "AWS_REGION", "AWS_DEFAULT_REGION"),
		profile:         args.text("profile"),
		accessKey:       args.text("access_key"),
		secretKey:       args.text("secret_key"),
		sessionToken:    args.text("token"),
		credentialFiles: args.get("shared_credentials_files").Texts(),
		configFiles:     args.get("shared_config_files").Texts(),
		caBundle:        args.text("custom_ca_bundle"),
		skipMetadata:    args.flag("skip_metadata_api_check"),
		stsEndpoint:     cmp.Or(args.text("endpoints.sts"), args.text("sts_endpoint", "AWS_STS_ENDPOINT")),
		stsRegion:       args.text("sts_region"),
		role: awsRole{
			arn:            cmp.Or(args.text("assume_role.role_arn"), args.text("role_arn")),
			externalID:     cmp.Or(args.text("assume_role.external_id"), args.text("external_id")),
			sessionName:    cmp.Or(args.text("assume_role.session_name"), args.text("session_name")),
			sourceIdentity: args.text("assume_role.source_identity"),
		},
	}
	if args.text("shared_credentials_file") != "" {
		settings.credentialFiles = append(settings.credentialFiles, args.text("shared_credentials_file"))
	}
	if !args.block.Get("assume_role_with_web_identity").IsEmpty() { // without it, the SDK reads these variables
		settings.webIdentity = awsWebIdentity{
			roleARN:     args.text(web+"role_arn", "AWS_ROLE_ARN"),
			sessionName: args.text(web+"session_name", "AWS_ROLE_SESSION_NAME"),
			token:       args.text(web+"web_identity_token", "AWS_WEB_IDENTITY_TOKEN"),
			tokenFile:   args.text(web+"web_identity_token_file", "AWS_WEB_IDENTITY_TOKEN_FILE"),
		}
	}
	return settings
}

// load contacts nothing: credentials are fetched when they are first used.
func (s awsSettings) load(ctx context.Context) (aws.Config, error) {
	options, err := s.options()
	if err != nil {
		return aws.Config{}, err
	}
	loaded, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return aws.Config{}, err
	}
	if s.webIdentity.roleARN != "" {
		setSession := func(o *stscreds.WebIdentityRoleOptions) { o.RoleSessionName = s.webIdentity.sessionName }
		web := stscreds.NewWebIdentityRoleProvider(s.sts(loaded), s.webIdentity.roleARN, s.webIdentity, setSession)
		loaded.Credentials = aws.NewCredentialsCache(web)
	}
	if s.role.arn != "" {
		role := stscreds.NewAssumeRoleProvider(s.sts(loaded), s.role.arn, s.role.configure)
		loaded.Credentials = aws.NewCredentialsCache(role)
	}
	return loaded, nil
}

func (s awsSettings) options() ([]func(*config.LoadOptions) error, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(s.region),
		config.WithDefaultRegion("us-east-1"),
		config.WithSharedConfigProfile(s.profile),
		config.WithSharedCredentialsFiles(expandHomes(s.credentialFiles)),
		config.WithSharedConfigFiles(expandHomes(s.configFiles)),
	}
	if s.accessKey != "" {
		static := credentials.NewStaticCredentialsProvider(s.accessKey, s.secretKey, s.sessionToken)
		options = append(options, config.WithCredentialsProvider(static))
	}
	if s.skipMetadata {
		options = append(options, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
	}
	if s.caBundle != "" {
		bundle, err := textio.ReadFile(textio.ExpandHome(s.caBundle), maxSecretFileSize)
		if err != nil {
			return nil, fmt.Errorf("custom_ca_bundle %s: %w", s.caBundle, err)
		}
		options = append(options, config.WithCustomCABundle(bytes.NewReader(bundle)))
	}
	return options, nil
}

func (s awsSettings) sts(loaded aws.Config) *sts.Client {
	return sts.NewFromConfig(loaded, func(o *sts.Options) {
		o.Region = cmp.Or(s.stsRegion, o.Region)
		if s.stsEndpoint != "" {
			o.BaseEndpoint = new(withScheme(s.stsEndpoint))
		}
	})
}

func (r awsRole) configure(o *stscreds.AssumeRoleOptions) {
	o.RoleSessionName = r.sessionName
	if r.externalID != "" {
		o.ExternalID = &r.externalID
	}
	if r.sourceIdentity != "" {
		o.SourceIdentity = &r.sourceIdentity
	}
}

// GetIdentityToken implements stscreds.IdentityTokenRetriever.
func (w awsWebIdentity) GetIdentityToken() ([]byte, error) {
	token, err := textOrFile(w.token, w.tokenFile)
	return []byte(token), err
}

// withScheme takes a bare host for https, as older releases of Terraform do.
func withScheme(endpoint string) string {
	if strings.Contains(endpoint, "://") {
		return endpoint
	}
	return "https://" + endpoint
}

// expandHomes keeps nil, which the SDK takes for its default files.
func expandHomes(paths []string) []string {
	var expanded []string
	for _, path := range paths {
		expanded = append(expanded, textio.ExpandHome(path))
	}
	return expanded
}
