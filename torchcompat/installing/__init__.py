"""`torchcompat setup`: installing what a project needs into the running Python's environment."""
