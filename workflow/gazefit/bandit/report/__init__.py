"""What the report of a bandit study says."""
