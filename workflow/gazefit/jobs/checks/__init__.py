"""The functions that Snakemake runs for the checks. Each module has its own code hash."""
