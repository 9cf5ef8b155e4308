name: drift gate
on: pull_request
permissions:
  contents: read
  id-token: write
  pull-requests: write
concurrency:
  group: drift-${{ github.ref }}
  cancel-in-progress: true
jobs:
  drift:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.DRIFTSCAN_REPOSITORY }}
          path: .driftscan
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.PLAN_SERVICE_ACCOUNT }}
      - uses: hashicorp/setup-terraform@v3
        with:
          terraform_wrapper: false # the wrapper mixes its log into the JSON
      - run: |
          terraform init -input=false
          terraform plan -input=false -lock=false -out=tfplan
          terraform show -json tfplan > plan.json
      - uses: ./.driftscan
        with:
          comment: true
          args: |
            --all
            --config=.
            --plan=plan.json
            --managed-only
