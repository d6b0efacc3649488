"""Only what is particular to one paper."""
