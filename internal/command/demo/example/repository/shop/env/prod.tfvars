retention_days = 7

topics = [
  "legacy-events",
  "orders",
]
