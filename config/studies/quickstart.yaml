# A small simulated study: does exploration follow uncertainty? It does in the generating model.
title: Quickstart
task: bandit
data:
  simulate:
    participants: 16
    games: 4
    trials: 20
    option_means: [6, 5, 4, 3]
    truth:
      KF-UCB:
        initial_variance: {group: 4, scale: 0.3}
        inverse_temperature: {group: 1.2, scale: 0.3}
        uncertainty_bonus: {group: 1, scale: 0.3}
options: [A, B, C, D]
reward_variance: 2
models: [KF-SM, KF-UCB, WSLS]
