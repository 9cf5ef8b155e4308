cart: Takes the orders # and the money
