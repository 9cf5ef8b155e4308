retention_days = 1

topics = [
  "orders",
]
