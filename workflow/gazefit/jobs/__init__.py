"""The functions that Snakemake's rules run, one module for each stage, and their inputs."""
