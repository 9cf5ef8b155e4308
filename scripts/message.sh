# shellcheck shell=bash
# Words the scan's result, for comment.sh and issue.sh. RESULT and REPORTS are the scan step's outputs.

run_url=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID

# outcome prints drift, clean, empty (nothing was compared) or error. A scan that never ran is an error.
outcome() {
  if [ "$RESULT" = drift ]; then
    echo drift
  elif [ "$RESULT" != clean ]; then
    echo error
  elif jq -e '.summary | .in_sync + .changed + .missing > 0' "$REPORTS/report.json" >/dev/null 2>&1; then
    echo clean
  else
    echo empty
  fi
}

# scan_id prints what is the same for every run of one scan.
scan_id() {
  local key=$INPUT_KEY states
  if [ -z "$key" ]; then
    # Without credentials, which change, and of which a checksum would let anyone test guesses.
    states=$(sed 's,://[^/]*@,://,; s,?.*,,' <<<"$INPUT_STATE")
    key="$GITHUB_WORKFLOW|$GITHUB_JOB|$MATRIX|$INPUT_WORKING_DIRECTORY|$states"
  fi
  cksum <<<"$key" | tr -s ' \t' -
}

# marker prints the hidden first line by which a later run of the same scan finds its comment or issue.
marker() {
  echo "<!-- driftscan $(scan_id) -->"
}

# scan_name prints what tells this scan from the repository's others, for people.
scan_name() {
  jq -nr --argjson matrix "${MATRIX:-null}" '
    [env.GITHUB_JOB, ($matrix | .. | scalars | values | tostring), (env.INPUT_WORKING_DIRECTORY | select(. != "."))]
    | if env.INPUT_KEY == "" then join(", ") else env.INPUT_KEY end
    | gsub("[`\\s]+"; " ")[:100]'
}

# report prints the scan's name, a link to the run, and the Markdown report.
report() {
  echo "\`$(scan_name)\` in [this run]($run_url)"
  echo
  if [ -n "$REPORTS" ] && [ -s "$REPORTS/report.md" ]; then
    cat "$REPORTS/report.md"
  else
    printf '## driftscan\n\n**No report:** the run failed. See its log.\n'
  fi
}

# notice prints the line that stands above the report, unless the scan found drift.
notice() {
  case $(outcome) in
    clean) echo "> **Resolved:** nothing fails the scan any more." ;;
    empty) echo "> **Not checked:** [the latest scan]($run_url) compared nothing." ;;
    error) echo "> **Not checked:** [the latest scan]($run_url) did not finish." ;;
  esac
}

# as_body prints {"body": ...} with the marker, the notice and standard input, within GitHub's limit.
as_body() {
  jq --raw-input --slurp --arg marker "$(marker)" --arg notice "$(notice)" '
    65536 as $limit | "\n\n_Cut short. The run has the whole report._" as $cut
    | [$marker, ($notice | select(. != "")), .] | join("\n\n")
    | {body: (if length > $limit then .[:$limit - ($cut | length)] + $cut else . end)}'
}
