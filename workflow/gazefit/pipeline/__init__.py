"""Planning the Snakemake workflow, and starting it."""
