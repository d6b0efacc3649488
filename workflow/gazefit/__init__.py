"""Hierarchical Bayesian models of learning, choice and gaze."""
