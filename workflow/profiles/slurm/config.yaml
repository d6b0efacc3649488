# Slurm, through Snakemake's own executor plugin: see docs/cluster.md.
# Each rule asks for memory and time in proportion to its inputs, and for more on each retry.
executor: slurm
jobs: 100
retries: 2
rerun-triggers: [mtime] # each study's receipts notice every other change
keep-going: true
rerun-incomplete: true
latency-wait: 60 # shared file systems show new files late
# default-resources:
#   slurm_partition: my_partition
#   slurm_account: my_account
