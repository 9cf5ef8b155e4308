serviceAccount: projects/$PROJECT_ID/serviceAccounts/driftscan@$PROJECT_ID.iam.gserviceaccount.com
options:
  logging: CLOUD_LOGGING_ONLY
  automapSubstitutions: true
steps:
  - name: golang:1.26
    script: |
      set -e
      git clone --depth 1 "$_DRIFTSCAN_URL" /tmp/driftscan
      go build -C /tmp/driftscan -o /tmp/bin/driftscan ./cmd/driftscan
      /tmp/bin/driftscan report --all --config .
