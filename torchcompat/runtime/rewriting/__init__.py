"""From a project's syntax tree to one that consults the shims."""
