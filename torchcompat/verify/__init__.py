"""Running a script on real old torch and on this one, and judging whether it is the same run."""
