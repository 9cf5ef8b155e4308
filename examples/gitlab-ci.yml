drift:
  image: golang:1.26
  id_tokens:
    ID_TOKEN:
      aud: https://iam.googleapis.com/$WORKLOAD_IDENTITY_PROVIDER
  script:
    - git clone --depth 1 "$DRIFTSCAN_URL" /tmp/driftscan
    - go build -C /tmp/driftscan -o /tmp/bin/driftscan ./cmd/driftscan
    - printf %s "$ID_TOKEN" > /tmp/id-token
    - |
      export GOOGLE_IMPERSONATE_SERVICE_ACCOUNT="$DRIFTSCAN_SERVICE_ACCOUNT"
      export GOOGLE_CREDENTIALS='{
        "type": "external_account",
        "audience": "//iam.googleapis.com/'"$WORKLOAD_IDENTITY_PROVIDER"'",
        "subject_token_type": "urn:ietf:params:oauth:token-type:jwt",
        "token_url": "https://sts.googleapis.com/v1/token",
        "credential_source": {"file": "/tmp/id-token"}
      }'
    - /tmp/bin/driftscan report --all --config . --output junit=drift.xml --output html=drift.html
  artifacts:
    when: always
    paths: [drift.html]
    reports:
      junit: drift.xml
