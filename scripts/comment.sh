#!/usr/bin/env bash
# Keeps one comment on the pull request, with the latest scan's report.
set -euo pipefail
# shellcheck source=scripts/github.sh
source "$GITHUB_ACTION_PATH/scripts/github.sh"
# shellcheck source=scripts/message.sh
source "$GITHUB_ACTION_PATH/scripts/message.sh"

api_failed() {
  local problem="driftscan could not write its comment: $2."
  if [ "$1" = 403 ]; then
    echo "::warning::$problem It takes pull-requests: write, which a fork's pull request never has."
  elif [ "$RESULT" = clean ]; then
    echo "::warning::$problem"
  else
    echo "::error::$problem" # with fail-on-drift off, nothing else would tell of the drift
    exit 1
  fi
  exit 0
}

number=$(jq -r '.pull_request.number // empty' "$GITHUB_EVENT_PATH")
if [ -z "$number" ]; then
  echo "This run is not for a pull request, so there is no comment to write."
  exit 0
fi

find_own "issues/$number/comments?per_page=100" "$(marker)"
report | as_body >"$scratch/request"
if [ -s "$scratch/own" ]; then
  send PATCH "issues/comments/$(jq .id "$scratch/own")" "$scratch/request"
elif [ "$RESULT" != clean ]; then
  send POST "issues/$number/comments" "$scratch/request"
fi
