#!/usr/bin/env bash
# Runs the demo's report and fix from an unpacked release archive: try-archive.sh FOLDER
set -euo pipefail
cd "$1"
driftscan=$PWD/driftscan

# exits CODE ARGUMENT... runs driftscan, which must end with that exit code.
exits() {
  local want=$1 code=0
  shift
  "$driftscan" "$@" || code=$?
  [ "$code" = "$want" ] || {
    echo "driftscan $* ended with exit code $code, not $want" >&2
    exit 1
  }
}

ls completions docs examples
exits 0 version
exits 0 demo --out example
cd example
pool=(--snapshot live.jsonl --type google_container_node_pool --config .)
exits 2 report "${pool[@]}"
exits 0 fix "${pool[@]}" --write
exits 0 report "${pool[@]}" # the code now keeps the change

cd repository
whole=(--snapshot live.jsonl --all --config .)
exits 2 report "${whole[@]}"
exits 2 fix "${whole[@]}" --adopt --drop-missing --write # it leaves the two risky findings
grep -q refunds shop/driftscan_imports.tf
exits 0 fix "${whole[@]}" --adopt --drop-missing --keep-risky --write
exits 0 report "${whole[@]}"
