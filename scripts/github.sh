# shellcheck shell=bash
# Calls the runner's GITHUB_API_URL, so Enterprise Server works too. comment.sh and issue.sh define
# api_failed STATUS CAUSE, which must exit.

api_root=${GITHUB_API_URL%/}
scratch=$(mktemp -d "$RUNNER_TEMP/driftscan-api.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# call METHOD URL [CURL_OPTION]... leaves the answer in $scratch/answer.
call() {
  local method=$1 url=$2 retries=2 status cause
  shift 2
  [ "$method" != POST ] || retries=0 # one that seems to have failed may have gone through
  : >"$scratch/answer"
  # The token goes through a pipe, since every process can read a command line.
  status=$(printf 'Authorization: Bearer %s\n' "$GITHUB_TOKEN" |
    curl --disable --silent --show-error --globoff --max-time 60 --retry "$retries" --request "$method" \
      --header @- --header 'Accept: application/vnd.github+json' --header 'Content-Type: application/json' \
      --dump-header "$scratch/headers" --output "$scratch/answer" --write-out '%{http_code}' "$@" "$url") ||
    api_failed none "GitHub did not answer"
  if [[ $status != 2?? ]]; then
    cause=$(jq -r '": " + (.message | gsub("\\s+"; " "))[:200]' "$scratch/answer" 2>/dev/null) || cause=
    api_failed "$status" "HTTP $status from GitHub$cause"
  fi
}

# send METHOD PATH FILE sends a file of JSON to a path below the repository.
send() {
  call "$1" "$api_root/repos/$GITHUB_REPOSITORY/$2" --data-binary "@$3"
}

# find_own PATH?QUERY MARKER leaves in $scratch/own the first comment or issue of a list that the Action wrote with
# that marker, or nothing. Anyone can copy a marker, so the author counts too. A list of issues has pull requests in it.
find_own() {
  local url=$api_root/repos/$GITHUB_REPOSITORY/$1 marker=$2
  while [ -n "$url" ]; do
    [[ $url == "$api_root"/* ]] || api_failed none "the next page is not at $api_root"
    call GET "$url"
    jq -e 'type == "array"' "$scratch/answer" >/dev/null 2>&1 || api_failed none "GitHub's answer is not a list"
    jq --arg marker "$marker" 'first(.[] | select(
      .user.login == "github-actions[bot]" and .pull_request == null and (.body // "" | startswith($marker))
    ))' "$scratch/answer" >"$scratch/own"
    [ ! -s "$scratch/own" ] || return 0
    url=$(sed -n 's/^[Ll]ink:.*<\([^>]*\)>; *rel="next".*/\1/p' "$scratch/headers")
  done
}
