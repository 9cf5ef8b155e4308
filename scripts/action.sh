#!/usr/bin/env bash
# The GitHub Action's scan step. action.yml passes its inputs as INPUT_* variables.
set -euo pipefail

# A new folder each time, so that no earlier report can pass for this run's.
reports=$(mktemp -d "$RUNNER_TEMP/driftscan.XXXXXX")
report=$reports/report.json

args=(report "--output=json=$report" "--output=markdown=$reports/report.md"
  "--output=sarif=$reports/report.sarif" "--output=html=$reports/report.html")
# The binary input may name a release without this format.
[[ $("$INPUT_BINARY" report --help 2>&1) != *slack* ]] || args+=("--output=slack=$reports/slack.json")
[ -z "${INPUT_ALL:-}" ] || args+=("--all=$INPUT_ALL")
[ -z "${HISTORY:-}" ] || args+=("--history=$HISTORY")
while read -r line; do
  [ -z "$line" ] || args+=("--state=$line")
done <<<"${INPUT_STATE:-}"
while read -r line; do
  [ -z "$line" ] || args+=("$line")
done <<<"${INPUT_ARGS:-}"

code=0
"$INPUT_BINARY" "${args[@]}" || code=$?

# Shells and crashes exit with 2 too, so the code counts only if a complete report agrees.
result=error
if [ "$code" = 0 ] && jq -e '.complete == true and .summary.failing == 0' "$report" >/dev/null 2>&1; then
  result=clean
elif [ "$code" = 2 ] && jq -e '.complete == true and .summary.failing > 0' "$report" >/dev/null 2>&1; then
  result=drift
fi

{
  echo "result=$result"
  if [ -s "$report" ]; then
    echo "reports=$reports"
    jq -r '{new: 0, resolved: (.resolved | length)} + .summary | to_entries[] | "\(.key)=\(.value)"' "$report"
  fi
} >>"$GITHUB_OUTPUT"

if [ -s "$reports/report.md" ]; then
  cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"
else
  printf '## driftscan\n\n**No report:** the run failed with exit code %s. See the log.\n' "$code" \
    >>"$GITHUB_STEP_SUMMARY"
fi

case $result in
  clean) ;;
  drift) [ "${INPUT_FAIL_ON_DRIFT:-true}" = false ] || exit 2 ;;
  *)
    echo "::error::driftscan did not finish a complete scan (exit code $code)"
    exit 1
    ;;
esac
