"""Training the patterns method, and measuring it as its paper does."""
