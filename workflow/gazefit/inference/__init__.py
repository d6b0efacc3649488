"""Gated fits, model evidence and their storage. Nothing here knows the tasks."""
