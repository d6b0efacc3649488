"""The functions that Snakemake runs for a bandit study, one module for each stage."""
