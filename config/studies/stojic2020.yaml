# Every analysis of Stojić, Orquin, Dayan, Dolan and Speekenbrink (2020), PNAS 117, 3291-3300,
# on a simulated replica of its design. For real data, write `extends: stojic2020` and `data:`.
title: Simulated replica of Stojić et al. (2020)
task: bandit
data:
  simulate:
    participants: 23
    games: {decreasing: 19, v_shaped: 17}
    trials: 60
    option_means: [6, 5.3, 4.6, 3.9, 3.2, 2.5]
    # Group values are the paper's where marked. The rest are ours, set so that the last block has
    # about the paper's chosen rank (2.08) and probability of the choice made (0.73).
    truth:
      KFL-aUCB:
        laziness: {group: 0.93, scale: 0.7} # paper
        initial_variance: {group: 40, scale: 0.5}
        inverse_temperature: {group: 1.6, scale: 0.3}
        uncertainty_bonus: {group: 0.29, scale: 0.4} # paper
        gaze_weight: {group: 4, scale: 0.3}
        gaze_floor: {group: 0.18, scale: 0.3} # paper
      RF-Val-Unc:
        value_slope: {group: 0.17, scale: 0.1} # paper
        uncertainty_slope: {group: 0.12, scale: 0.1} # paper
        gaze_precision: {group: 0.6, scale: 0.4} # paper
      AF-uPE:
        unsigned_error_slope: {group: 0.05, scale: 0.03} # paper
        duration_location: {group: 3.3, scale: 0.3}
        duration_scale: {group: 1.4, scale: 0.2}
        duration_shape: {group: -3, scale: 0.5}

options: [1, 2, 3, 4, 5, 6]
reward_variance:
  by: game_type
  values:
    decreasing: [2.75, 2.35, 1.95, 1.55, 1.15, 0.75]
    v_shaped: [2.75, 2.35, 1.95, 1.95, 2.35, 2.75]
initial_value: 0
unit: game

models:
  # Learning and choice
  - KF-SM
  - KF-UCB
  - KFL-SM
  - KFL-UCB
  - KFL-UCB-unconstrained
  - KFL-UPE
  - K2-UPE
  # Controls
  - Delta-SM
  - Delta-UCB
  - Decay-SM
  - WSLS
  - Fixed
  # Gaze drives choice and learning
  - Gaze
  - KFL-aUCB
  - aKFL-UCB
  - aKFL-aUCB
  - KF-aUCB
  - KFL-aSM
  - KF-aSM
  # Relative fixation
  - RF-Val-Unc
  - RF-Val
  - RF-Unc
  # Absolute fixation
  - AF-Full
  - AF-uPE
  - AF-PE
  - AF-Unc
  - AF-Val
  - AF-uPE-PE
  - AF-uPE-Unc
  - AF-uPE-Val
define:
  # Sixty trials say little about the bonus of one game, so its spread between games gets a
  # narrower prior than the default, here and in the models that extend KF-UCB.
  KF-UCB: {extends: KF-UCB, parameters: {uncertainty_bonus: {scale: "half_normal(0.5)"}}}
  RF-Val-Unc: {extends: RF-Val-Unc, beliefs: KFL-UCB}
  AF-Full: {extends: AF-Full, beliefs: KFL-UCB, controls: [game_type]}

comparisons:
  learning_and_choice: [KF-SM, KF-UCB, KFL-SM, KFL-UCB] # Fig. 2B
  controls: [KF-UCB, KFL-UCB, Delta-SM, Delta-UCB, Decay-SM, WSLS, Fixed]
  sign_of_bonus: [KFL-UCB, KFL-UCB-unconstrained]
  kind_of_uncertainty: [KFL-UCB, KFL-UPE, K2-UPE]
  gaze_in_choice: [KFL-UCB, Gaze, KFL-aUCB, aKFL-aUCB] # Fig. 3E
  gaze_robustness: [KFL-aUCB, KF-aUCB, KFL-aSM, KF-aSM]
  gaze_in_learning: [KFL-UCB, aKFL-UCB]

blocks: 4
regressions:
  chosen_rank: {formula: "chosen_rank ~ block * game_type + (1 + block | game)"}
  gaze_seconds: {formula: "gaze_seconds ~ block * game_type + (1 + block | game)"}
  fixation_count: {formula: "fixation_count ~ block * game_type + (1 + block | game)"}
  options_fixated: {formula: "options_fixated ~ block * game_type + (1 + block | game)"}
  feedback_gaze: {formula: "feedback_gaze ~ block * game_type + (1 + block | game)"}
  feedback_gaze_sd: {formula: "feedback_gaze_sd ~ block * game_type + (1 + block | game)"}

published:
  estimates:
    KFL-UCB: {uncertainty_bonus: 0.37, laziness: 0.93}
    KFL-aUCB: {uncertainty_bonus: 0.29, gaze_floor: 0.18}
    aKFL-UCB: {laziness_slope: 0.03}
    RF-Val-Unc: {value_slope: 0.17, uncertainty_slope: 0.12, gaze_precision: 0.60}
    AF-uPE: {unsigned_error_slope: 0.05}
    chosen_rank: {intercept: 2.50, block: -0.29, game_type: 0.06, "block:game_type": 0}
    gaze_seconds: {intercept: 3.82, block: -0.20, game_type: -0.05, "block:game_type": 0}
    feedback_gaze: {intercept: 2.36, block: -0.10, game_type: -0.06, "block:game_type": 0.06}
    feedback_gaze_sd: {intercept: 0.85, block: 0.07, game_type: 0.03, "block:game_type": -0.02}
  best:
    learning_and_choice: KFL-UCB
    controls: KFL-UCB
    sign_of_bonus: KFL-UCB
    kind_of_uncertainty: KFL-UCB
    gaze_in_choice: KFL-aUCB
    gaze_robustness: KFL-aUCB
    gaze_in_learning: KFL-UCB
    relative_fixation: RF-Val-Unc
    absolute_fixation: AF-uPE
