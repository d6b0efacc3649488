# The paper's models of Study 2, fitted by likelihood with each person's parameters. This takes hours.
extends: fromer2022_study2
title: "Frömer et al. (2022), Study 2: Bayesian sampling and the aDDM, by likelihood"
models:
  - Sampling
  - Sampling-UnbiasedPrior
  - Sampling-ZeroPrior
  - Sampling-FlatPrior
  - Sampling-AverageConfidence
  - aDDM
  - aDDM-collapsing
regressions: {choice: null, log_rt: null, choice_bias: null, log_rt_bias: null}
comparisons:
  confidence: [Sampling, Sampling-AverageConfidence]
published:
  best: {confidence: Sampling}
