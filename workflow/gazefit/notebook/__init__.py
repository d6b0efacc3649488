"""What the Python API needs beyond the workflow's own functions."""
