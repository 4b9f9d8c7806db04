"""Where the catalog's breaks are in a project's source. Nothing here imports torch or runs the project."""
