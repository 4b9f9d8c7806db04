"""What a project needs installed, on today's Python."""
