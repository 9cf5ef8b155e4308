owner = null

sites = {
  cart = { zones = ["a", "f"], logging = {} }
  shop = { timeout = 30 }
}
