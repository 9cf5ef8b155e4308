states: [main.tfstate, others.tfstate]
discover: true
history: history.json
stacks:
  - config: infra
    states: main.tfstate
ignore_file: driftignore
ignore:
  - {match: '*/policies/outbound', reason: A trial, expires: 2999-01-31}
accepted:
  - key: 9ecdbbdbb7bf
    resource: google_compute_backend_service.gallery
    reason: 'OPS-12: until the migration'
    until: 2999-12-31
    fingerprint: 336a1b6b43dbf047 33f0cca7fba9622f 3c1c0472a96aa7f5 6962cf0ccbc8ddb7 849ac72d13e7ec95 87a080b559afb5e8 8a891563d93168ea 9453957044a67c42
  - key: 5ff4e6cff2f9
    resource: projects/lantern-prod/locations/eu/buckets/audit
    reason: 'OPS-12: until the migration'
    until: 2999-12-31
    fingerprint: 62d6af845cffb43c
