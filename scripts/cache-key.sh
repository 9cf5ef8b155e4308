#!/usr/bin/env bash
# Names the cache entry of the binary that this source builds. hashFiles() cannot: it sees only the workspace.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

digest=(sha256sum)
command -v sha256sum >/dev/null || digest=(shasum -a 256) # macOS

source_hash=$(
  find action.yml go.mod go.sum cmd internal -type f ! -name '*_test.go' ! -path '*/testdata/*' -print0 |
    LC_ALL=C sort -z | xargs -0 "${digest[@]}" | "${digest[@]}"
)
{
  echo "key=driftscan-$RUNNER_OS-$RUNNER_ARCH-${source_hash%% *}"
  echo "binary=$RUNNER_TEMP/driftscan"
} >>"$GITHUB_OUTPUT"
