# The analysis of Study 1 on simulated trials. It needs no network, and shows whether the analysis
# recovers what was put in: values near the Extended model's estimates from the real data.
extends: fromer2022_study1
title: "Simulated twin of Frömer et al. (2022), Study 1"
models: [Bayesian, FlatPrior, ZeroPrior, Extended]

data:
  simulate:
    participants: 30
    trials: 220
    confidence: false
    parameters:
      base_precision: 0
      confidence_slope: 0.006
      attention: 0.7
      prior_bias: 0.8
      overconfidence: 1
      sample_cost: 0.028

exclude:
  participants: []
