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
    description: State sources, one to a line. Without any, those of the settings file or the folder's backend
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
    description: A driftscan binary to use. Without one, the action builds its own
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
  reports:
    description: Folder with report.json, report.md, report.sarif and report.html
    value: ${{ steps.scan.outputs.reports }}

runs:
  using: composite
  steps:
    - if: inputs.binary == ''
      uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - id: scan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_STATE: ${{ inputs.state }}
        INPUT_ALL: ${{ inputs.all }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON_DRIFT: ${{ inputs.fail-on-drift }}
        INPUT_BINARY: ${{ inputs.binary }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
