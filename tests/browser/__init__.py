"""Tests that drive a real JupyterLab."""
