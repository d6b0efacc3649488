# What the design of Stojić et al. (2020) can recover: parameters, and the four models of Fig. 2B.
extends: stojic2020
title: Recovery on the design of Stojić et al. (2020)
models: [KF-SM, KF-UCB, KFL-SM, KFL-UCB]
sampling: {chains: 2, draws: 700} # fewer than the default, for speed; the checks are the same
checks: # the two share their fits
  parameter_recovery: {models: [KF-SM, KF-UCB, KFL-SM, KFL-UCB], simulations: 4}
  model_recovery: {comparison: choice, simulations: 4}
  batch: 2
