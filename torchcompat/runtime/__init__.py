"""Running a project with the shims on."""
