#!/usr/bin/env bash
# Names this scan's history in the cache. An entry never changes, so each run saves its own, and restores the latest.
set -euo pipefail
# shellcheck source=scripts/message.sh
source "$GITHUB_ACTION_PATH/scripts/message.sh"

name=driftscan-history-$(scan_id)
{
  echo "prefix=$name-"
  echo "key=$name-$GITHUB_RUN_ID-$RANDOM$RANDOM"
  echo "file=$RUNNER_TEMP/$name.json"
} >>"$GITHUB_OUTPUT"
