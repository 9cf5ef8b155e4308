owner: payments
