"""Learning, choice and gaze in multi-armed bandit tasks (Stojić et al. 2020)."""
