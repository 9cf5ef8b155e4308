retention = "7200s"
