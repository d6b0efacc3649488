# The paper's models of Study 1, fitted by likelihood with each person's parameters. This takes hours.
extends: fromer2022_study1
title: "Frömer et al. (2022), Study 1: Bayesian sampling and the aDDM, by likelihood"
models:
  - Sampling
  - Sampling-UnbiasedPrior
  - Sampling-ZeroPrior
  - Sampling-FlatPrior
  - aDDM
  - aDDM-collapsing
regressions: {choice: null, log_rt: null}
comparisons:
  prior: [Sampling-UnbiasedPrior, Sampling-ZeroPrior, Sampling-FlatPrior]
published:
  best: {prior: Sampling-UnbiasedPrior}
