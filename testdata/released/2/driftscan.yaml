states: [stack.tfstate]
all: true
cross_check: false
vars: [project=lantern-prod]
stacks:
  - config: infra
    states: stack.tfstate
    var_files: [infra/prod.tfvars]
    vars: [priority=1000]
baseline: report.json
ignore_file: driftignore
fail_on: [changed, missing, unmanaged, diverged, risky, shared]
outputs: [json=now.json, slack=slack.json]
ignore:
  - match: google_dns_record_set.www
    reason: A controller moves it
