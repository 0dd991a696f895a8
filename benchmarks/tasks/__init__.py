"""The scoring sets. Nothing is trained or tuned on them, apart from `tuning`."""
