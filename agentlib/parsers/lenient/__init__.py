"""Reads replies that stray from the format. It loads when one arrives, and you can skip it."""
