name: nightly drift scan
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
  id-token: write
  issues: write
concurrency: nightly-drift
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
          service_account: ${{ vars.DRIFTSCAN_SERVICE_ACCOUNT }}
      - id: scan
        uses: ./.driftscan
        with:
          all: true
          issue: true
          history: true
          args: |
            --config=.
            --fail-on=changed,missing,unmanaged,diverged
            --timeout=10m
      - if: ${{ !cancelled() && steps.scan.outputs.reports != '' }}
        uses: actions/upload-artifact@v4
        with:
          name: drift-reports
          path: ${{ steps.scan.outputs.reports }}
      - name: Tell Slack
        if: >-
          !cancelled() && steps.scan.outputs.reports != '' &&
          (steps.scan.outputs.result != 'clean' || steps.scan.outputs.resolved != '0')
        env:
          WEBHOOK: ${{ secrets.SLACK_WEBHOOK_URL }}
          REPORTS: ${{ steps.scan.outputs.reports }}
        run: curl --fail-with-body --silent --show-error --json "@$REPORTS/slack.json" "$WEBHOOK"
