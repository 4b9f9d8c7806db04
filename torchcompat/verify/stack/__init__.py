"""The reference: which old releases it takes, and building an environment with them."""
