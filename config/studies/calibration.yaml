# Simulation-based calibration of all three likelihoods, on a small simulated design.
# Run it with: gazefit run calibration -- calibration
title: Calibration on a small design
task: bandit
data:
  simulate: # gives the rewards, and the gaze and beliefs that the models take as predictors
    participants: 5
    games: 2
    trials: 12
    option_means: [5, 4, 3]
    truth:
      KF-UCB:
        initial_variance: {group: 4}
        inverse_temperature: {group: 1}
        uncertainty_bonus: {group: 0.5}
      RF-Val:
        value_slope: {group: 0.2}
        gaze_precision: {group: 2}
      AF-uPE:
        unsigned_error_slope: {group: 0.05}
        duration_location: {group: 2.5}
        duration_scale: {group: 1}
        duration_shape: {group: -2}
options: [A, B, C]
reward_variance: 2
sampling: {chains: 2, draws: 800, warmup: 250, target_accept: 0.95, retries: 1}
models: [KFL-UCB, KFL-aUCB, RF-Val-Unc, AF-uPE]
define:
  # The default priors often put nearly all the mass outside the 5 s bound. So few trials then
  # leave the posterior with several modes, and the fits do not converge.
  AF-uPE:
    extends: AF-uPE
    parameters:
      duration_location: {location: "normal(3, 0.7)", scale: "half_normal(0.3)"}
      duration_scale: {location: "normal(0, 0.3)", scale: "half_normal(0.2)"}
      duration_shape: {location: "normal(-2, 0.7)", scale: "half_normal(0.5)"}
      unsigned_error_slope: {location: "normal(0, 0.3)", scale: "half_normal(0.15)"}
checks:
  calibration: {models: [KFL-UCB, KFL-aUCB, RF-Val-Unc, AF-uPE], simulations: 100}
  batch: 20
