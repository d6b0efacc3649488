"""Checks of any model: those of every run, and those made on request."""
