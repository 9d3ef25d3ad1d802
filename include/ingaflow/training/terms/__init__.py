"""Training and measuring the models of product terms."""
