"""Running today's robot over what was recorded."""
