"""Attention and confidence in value-based choice (Frömer et al. 2022)."""
