"""Which torch a project was written for: the evidence, and how it is weighed."""
