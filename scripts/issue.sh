#!/usr/bin/env bash
# Keeps one issue open while a scan fails. Only a complete scan that compared something closes it.
set -euo pipefail
# shellcheck source=scripts/github.sh
source "$GITHUB_ACTION_PATH/scripts/github.sh"
# shellcheck source=scripts/message.sh
source "$GITHUB_ACTION_PATH/scripts/message.sh"

api_failed() {
  local advice=
  [ "$1" != 403 ] || advice=" It takes issues: write."
  echo "::error::driftscan could not keep its issue: $2.$advice"
  exit 1
}

# earlier_report prints the open issue's text without its marker and notice.
earlier_report() {
  jq -j '.body | sub("^<!--.*?-->\\s*(> \\*\\*Not checked:.*\\s*)?"; "")' "$scratch/own"
}

if jq -e .pull_request "$GITHUB_EVENT_PATH" >/dev/null; then
  echo "This run is for a pull request, whose code is not merged, so it leaves the issue alone."
  exit 0
fi

find_own "issues?state=open&creator=github-actions%5Bbot%5D&per_page=100" "$(marker)"
if [ -s "$scratch/own" ]; then
  case $(outcome) in
    drift) report | as_body ;;
    clean) report | as_body | jq '. + {state: "closed", state_reason: "completed"}' ;;
    *) earlier_report | as_body ;; # what this scan missed may still be there
  esac >"$scratch/request"
  send PATCH "issues/$(jq .number "$scratch/own")" "$scratch/request"
elif [ "$RESULT" != clean ]; then
  report | as_body | jq --arg title "Drift scan: $(scan_name)" '. + {$title}' >"$scratch/request"
  send POST issues "$scratch/request"
fi
