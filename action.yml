name: driftscan
description: Report drift between Terraform state and Google Cloud, and write it to the job summary
branding:
  icon: activity
  color: orange

inputs:
  working-directory:
    description: Folder to run in. Its .driftignore and .driftscan.yaml apply, but for outputs, which go in args
    default: .
  state:
    description: State sources, one to a line. Without any, those of the settings file, of the stacks that --config finds, or of the folder's backend
    default: ""
  all:
    description: Whether to check every type that driftscan can read, IAM included. Left out, the settings file decides
    default: ""
  args:
    description: More arguments for driftscan report, one to a line, such as --baseline=known.json
    default: ""
  fail-on-drift:
    description: Whether drift fails the step. An error or an incomplete scan always does
    default: "true"
  binary:
    description: A driftscan binary to use. Without one, the action builds its own, and caches it
    default: ""
  comment:
    description: Whether to keep one comment on the pull request. It takes the permission pull-requests write
    default: "false"
  issue:
    description: Whether to keep one issue open while the scan fails. It takes the permission issues write
    default: "false"
  history:
    description: Whether to keep a history in the cache, so that reports say what is new, how old and what was resolved
    default: "false"
  key:
    description: Name of this scan's comment, issue or history. By default the workflow, job, matrix, folder and state tell it
    default: ""

outputs:
  result:
    description: clean, drift or error
    value: ${{ steps.scan.outputs.result }}
  in-sync:
    description: Number of resources in sync
    value: ${{ steps.scan.outputs.in_sync }}
  changed:
    description: Number of changed resources
    value: ${{ steps.scan.outputs.changed }}
  missing:
    description: Number of missing resources
    value: ${{ steps.scan.outputs.missing }}
  unmanaged:
    description: Number of unmanaged resources
    value: ${{ steps.scan.outputs.unmanaged }}
  unknown:
    description: Number of resources that could not be read
    value: ${{ steps.scan.outputs.unknown }}
  failing:
    description: Number of findings that neither the baseline nor the plan excuses
    value: ${{ steps.scan.outputs.failing }}
  new:
    description: With a history, the number of findings that the last scan did not have
    value: ${{ steps.scan.outputs.new }}
  resolved:
    description: With a history, the number of findings that have gone since the last scan
    value: ${{ steps.scan.outputs.resolved }}
  reports:
    description: Folder with report.json, report.md, report.sarif, report.html and slack.json. Empty if the run wrote no report
    value: ${{ steps.scan.outputs.reports }}

runs:
  using: composite
  steps:
    - id: source
      if: inputs.binary == ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/cache-key.sh"
    - id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.binary }}
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ steps.source.outputs.binary }}
        CGO_ENABLED: "0" # runners with other C libraries share the cache
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$BINARY" ./cmd/driftscan
    # Saved before the scan, since actions/cache saves nothing after drift has failed the job.
    - if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.binary }}
    - id: history
      if: inputs.history != 'false' && inputs.history != ''
      shell: bash
      env:
        MATRIX: ${{ toJSON(matrix) }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_STATE: ${{ inputs.state }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/history-key.sh"
    - if: steps.history.outputs.file != ''
      uses: actions/cache/restore@v4
      with:
        key: ${{ steps.history.outputs.key }}
        restore-keys: ${{ steps.history.outputs.prefix }}
        path: ${{ steps.history.outputs.file }}
    - id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_STATE: ${{ inputs.state }}
        INPUT_ALL: ${{ inputs.all }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON_DRIFT: ${{ inputs.fail-on-drift }}
        INPUT_BINARY: ${{ inputs.binary || steps.source.outputs.binary }}
        HISTORY: ${{ steps.history.outputs.file }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
    - if: ${{ !cancelled() && steps.history.outputs.file != '' && steps.scan.outputs.reports != '' }}
      uses: actions/cache/save@v4
      with:
        key: ${{ steps.history.outputs.key }}
        path: ${{ steps.history.outputs.file }}
    - if: ${{ !cancelled() && inputs.comment != 'false' && inputs.comment != '' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        RESULT: ${{ steps.scan.outputs.result }}
        REPORTS: ${{ steps.scan.outputs.reports }}
        MATRIX: ${{ toJSON(matrix) }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_STATE: ${{ inputs.state }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/comment.sh"
    - if: ${{ !cancelled() && inputs.issue != 'false' && inputs.issue != '' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ github.token }}
        RESULT: ${{ steps.scan.outputs.result }}
        REPORTS: ${{ steps.scan.outputs.reports }}
        MATRIX: ${{ toJSON(matrix) }}
        INPUT_KEY: ${{ inputs.key }}
        INPUT_STATE: ${{ inputs.state }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/scripts/issue.sh"
