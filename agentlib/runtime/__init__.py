"""What the loop relies on. Start at journal.py."""
