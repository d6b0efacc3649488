rerun-triggers: [mtime] # each study's receipts notice every other change
keep-going: true # one failed job does not stop the other models
rerun-incomplete: true # resume after a run was killed
