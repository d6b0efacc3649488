# Simulation-based calibration under the default priors, on a small simulated design: of the models
# that `init` drafts, of an effect with random slopes, and of the two regressions of gaze.
# Run it with: gazefit run calibration -- calibration
title: Calibration on a small design
task: bandit
data:
  simulate: # gives the rewards, and the gaze and beliefs that the models take as predictors
    participants: 8
    games: {first: 8, second: 8}
    trials: 25
    option_means: [5, 4.5, 4]
    truth:
      Ideal-UCB:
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
sampling: {chains: 2, draws: 600} # fewer than the default, for speed; the checks are the same
models: &models
  - Repeat
  - Delta-SM
  - Delta-SM-sticky
  - Delta-aSM-sticky
  - Ideal-SM-sticky
  - Ideal-UCB-sticky
  - Ideal-SM-sticky-start
  - Ideal-UCB-sticky-start
  - Slopes
  - RF-Val-Unc
  - AF-uPE
define:
  Slopes: {extends: Repeat, parameters: {perseveration: {by: [game_type]}}}
  # Narrower than the defaults, under which one simulated person in ten has durations piled up at a bound.
  AF-uPE:
    extends: AF-uPE
    parameters:
      duration_location: {location: "normal(3, 0.7)", scale: "half_normal(0.3)"}
      duration_scale: {location: "normal(0, 0.3)", scale: "half_normal(0.2)"}
      duration_shape: {location: "normal(-2, 0.7)", scale: "half_normal(0.5)"}
      unsigned_error_slope: {location: "normal(0, 0.3)", scale: "half_normal(0.15)"}
checks:
  calibration: {models: *models, simulations: 100}
  batch: 25
