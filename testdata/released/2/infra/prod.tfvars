deadline = 45
