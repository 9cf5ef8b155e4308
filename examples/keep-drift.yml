name: keep drift
on:
  schedule:
    - cron: "47 3 * * *"
  workflow_dispatch:
permissions:
  contents: write
  pull-requests: write
  id-token: write
concurrency: keep-drift
jobs:
  fix:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.DRIFTSCAN_REPOSITORY }}
          path: .driftscan
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          cache: false
      - uses: google-github-actions/auth@v2
        with:
          workload_identity_provider: ${{ vars.WORKLOAD_IDENTITY_PROVIDER }}
          service_account: ${{ vars.DRIFTSCAN_SERVICE_ACCOUNT }}
      - name: Write the live values into the code
        run: |
          go build -C .driftscan -o "$RUNNER_TEMP/driftscan" ./cmd/driftscan
          # If a root module calls a remote module, run `terraform get` in it first.
          # Exit code 2 means that some findings are left to a person. The pull request lists them.
          # Without --adopt and --drop-missing, it only keeps changed values.
          "$RUNNER_TEMP/driftscan" fix --all --adopt --drop-missing --write >/dev/null 2>"$RUNNER_TEMP/said" ||
            [ $? = 2 ] || { cat "$RUNNER_TEMP/said"; exit 1; }
      - name: Open, update or close the pull request
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: driftscan/keep-drift
        run: |
          open=$(gh pr list --head "$BRANCH" --json number --jq '.[0].number // empty')
          git ls-files -z --others -- '*driftscan_imports.tf' | xargs -0 -r git add --intent-to-add
          if git diff --quiet; then
            [ -z "$open" ] || gh pr close "$open" --delete-branch --comment "There is no drift to keep."
            exit 0
          fi
          git switch -C "$BRANCH"
          git -c user.name=driftscan -c user.email=driftscan@example.com commit -am "Keep what was changed live"
          git push --force origin "$BRANCH"
          sed 's/^/    /' "$RUNNER_TEMP/said" >"$RUNNER_TEMP/body"
          if [ -n "$open" ]; then
            gh pr edit "$open" --body-file "$RUNNER_TEMP/body"
          else
            gh pr create --head "$BRANCH" --title "Keep what was changed live" --body-file "$RUNNER_TEMP/body"
          fi
