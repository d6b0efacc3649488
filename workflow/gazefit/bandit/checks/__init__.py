"""Checks of a bandit study's models: those of every run, and those made on request."""
