"""A seeded trial of `torchcompat verify`."""
