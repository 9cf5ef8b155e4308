pools = {
  web = { min_nodes = 2, max_nodes = 6 }
}

ssh_ranges = ["35.235.240.0/20"] # Identity-Aware Proxy
