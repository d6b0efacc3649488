"""Models: their catalogue, equations and hierarchy, bound to trials, fitted and simulated."""
