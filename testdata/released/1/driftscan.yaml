states: [main.tfstate]
projects: [lantern-prod]
baseline: report.json
ignore_file: driftignore
fail_on: [changed, missing, unmanaged]
outputs: [json=now.json]
ignore:
  - match: "*/routers/outbound.description"
    reason: The network team keeps notes there
    expires: 2999-12-31
  - labels: {owner: "lab-*"}
    reason: An experiment
