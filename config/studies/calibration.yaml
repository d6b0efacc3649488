# Simulation-based calibration of all three likelihoods, on a small simulated design.
# Run it with: gazefit run calibration -- calibration
title: Calibration on a small design
task: bandit
data:
  simulate: # gives the rewards, and the gaze and beliefs that the models take as predictors
    participants: 4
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
sampling: {chains: 2, draws: 800, warmup: 200, target_accept: 0.9, retries: 2}
models: [KFL-UCB, KFL-aUCB, RF-Val-Unc, AF-uPE]

# Priors that are narrower than the defaults. Those now and then give extreme data sets, whose
# fits take many times longer or do not converge. KFL-aUCB inherits from KFL-UCB.
define:
  KFL-UCB:
    extends: KFL-UCB
    parameters:
      laziness: {location: "normal(0.5, 0.5)", scale: "half_normal(0.3)"}
      initial_variance: {location: "normal(1, 0.5)", scale: "half_normal(0.3)"}
      inverse_temperature: {location: "normal(0.3, 0.4)", scale: "half_normal(0.2)"}
      uncertainty_bonus: {location: "normal(0, 0.4)", scale: "half_normal(0.2)"}
  KFL-aUCB:
    extends: KFL-aUCB
    parameters:
      gaze_weight: {location: "normal(1, 0.4)", scale: "half_normal(0.2)"}
  RF-Val-Unc:
    extends: RF-Val-Unc
    parameters:
      value_slope: {location: "normal(0, 0.5)", scale: "half_normal(0.25)"}
      uncertainty_slope: {location: "normal(0, 0.5)", scale: "half_normal(0.25)"}
      gaze_precision: {location: "normal(0, 0.7)", scale: "half_normal(0.3)"}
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
