# The analysis of Study 2 on simulated trials. It needs no network, and shows whether the analysis
# recovers what was put in: values near the Extended model's estimates from the real data.
extends: fromer2022_study2
title: "Simulated twin of Frömer et al. (2022), Study 2"
models: [Bayesian, FlatPrior, ZeroPrior, AverageConfidence, Overconfident, Underconfident, Extended]

data:
  simulate:
    participants: 31
    trials: 235
    parameters:
      base_precision: 0
      confidence_slope: 0.0045
      attention: 0.85
      prior_bias: 0.5
      overconfidence: 1
      sample_cost: 0.027
