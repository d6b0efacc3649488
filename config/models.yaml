# The catalogue of bandit models. A study lists the ones it wants under `models:`, and may add
# its own under `define:` in the same form. Default priors are in parameters.yaml.

# Learning and choice
KF-SM:
  description: Kalman filter with softmax
  citation: Stojić et al. (2020), Eq. 1-3
  learning: kalman
  choice: [value]
KF-UCB:
  description: Kalman filter with an uncertainty bonus
  citation: Stojić et al. (2020), Eq. 1, 2 and 4
  learning: kalman
  choice: [value, uncertainty]
KFL-SM:
  extends: KF-SM
  description: Lazy Kalman filter with softmax
  parameters: {laziness: {fixed: null}}
KFL-UCB:
  extends: KF-UCB
  description: Lazy Kalman filter with an uncertainty bonus
  parameters: {laziness: {fixed: null}}
KFL-UCB-unconstrained:
  extends: KFL-UCB
  description: Lazy Kalman filter with an uncertainty bonus of either sign
  parameters:
    uncertainty_bonus: {link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
KFL-UPE:
  extends: KFL-UCB
  description: Lazy Kalman filter with a bonus for the learnt unsigned prediction error
  citation: after Stojić et al. (2020), Results
  learning: kalman_surprise
K2-UPE:
  description: K2 rule with a bonus for its estimate of variance
  citation: after Stojić et al. (2020), Results, and Sutton (1992, Yale Workshop on Adaptive and Learning Systems)
  learning: k2
  choice: [value, uncertainty]

# Controls
Delta-SM:
  description: Delta rule with softmax
  citation: Rescorla and Wagner (1972, Classical Conditioning II)
  learning: delta
  choice: [value]
Delta-UCB:
  description: Delta rule with a bonus of 1 / sqrt(1 + times observed)
  citation: after Auer, Cesa-Bianchi and Fischer (2002, Machine Learning)
  learning: delta
  choice: [value, uncertainty]
  parameters:
    uncertainty_bonus: {location: "normal(0, 1)"}
Decay-SM:
  description: Decaying sum of rewards with softmax
  citation: Erev and Roth (1998, American Economic Review)
  learning: decay
  choice: [value]
  parameters:
    decay: {location: "normal(-1, 1.5)"}
    inverse_temperature: {location: "normal(-0.5, 1.5)"}
WSLS:
  description: Win-stay lose-shift; a win is a reward no lower than the game's mean so far
  citation: after Robbins (1952, Bulletin of the American Mathematical Society)
  choice: [win_stay, lose_shift]
Fixed:
  description: Fixed choice probabilities, without learning
  citation: Stojić et al. (2020), Results
  choice: [option_bias]

# Restless tasks and perseveration
KF-SM-drift:
  extends: KF-SM
  description: Kalman filter for drifting rewards, with softmax
  citation: Stojić et al. (2020), Eq. 2; Daw et al. (2006, Nature)
  parameters: {innovation_variance: {fixed: null}}
KF-UCB-drift:
  extends: KF-SM-drift
  description: Kalman filter for drifting rewards, with an uncertainty bonus of either sign
  choice: [value, uncertainty]
  parameters:
    uncertainty_bonus: {link: identity, location: "normal(0, 1)", scale: "half_normal(1)"}
KF-SM-decay:
  extends: KF-SM-drift
  description: Kalman filter for drifting rewards that decay toward a centre, with softmax
  parameters: {decay: {fixed: null}}
KF-UCB-decay:
  extends: KF-UCB-drift
  description: Kalman filter for drifting rewards that decay toward a centre, with a bonus
  parameters: {decay: {fixed: null}}
KF-SM-sticky:
  extends: KF-SM
  description: Kalman filter with softmax and perseveration
  citation: Stojić et al. (2020), Eq. 1-3; Lau and Glimcher (2005, Journal of the Experimental Analysis of Behavior)
  choice: [value, perseveration]
KF-UCB-sticky:
  extends: KF-SM-sticky
  description: Kalman filter with an uncertainty bonus and perseveration
  citation: Stojić et al. (2020), Eq. 1, 2 and 4; Lau and Glimcher (2005, Journal of the Experimental Analysis of Behavior)
  choice: [value, uncertainty, perseveration]
KF-SM-drift-sticky:
  extends: KF-SM-drift
  description: Kalman filter for drifting rewards, with softmax and perseveration
  citation: Daw et al. (2006, Nature); Lau and Glimcher (2005, Journal of the Experimental Analysis of Behavior)
  choice: [value, perseveration]

# What `gazefit init` drafts. An ideal filter takes its settings from the rewards, so only what
# the choices can inform is left to fit. It drifts and decays if the task is restless.
Repeat:
  description: No learning, only a tendency to repeat the last choice
  citation: Lau and Glimcher (2005, Journal of the Experimental Analysis of Behavior)
  choice: [perseveration]
Delta-SM-sticky:
  extends: Delta-SM
  description: Delta rule with softmax and perseveration
  citation: Rescorla and Wagner (1972, Classical Conditioning II); Lau and Glimcher (2005, Journal of the Experimental Analysis of Behavior)
  choice: [value, perseveration]
Delta-aSM-sticky:
  extends: Delta-SM-sticky
  description: Delta rule with softmax, perseveration and gaze
  citation: Rescorla and Wagner (1972, Classical Conditioning II); Stojić et al. (2020), Eq. 11-12
  choice: [value, perseveration, gaze]
  parameters: # choices cannot tell the floor from the weight
    gaze_floor: {fixed: 0}
    gaze_weight: {link: identity, location: "normal(0, 3)", scale: "half_normal(1.5)"}
Ideal-SM:
  description: Ideal Kalman filter with softmax
  citation: Stojić et al. (2020), Eq. 1-3; Daw et al. (2006, Nature)
  learning: kalman
  choice: [value]
  parameters:
    initial_variance: {fixed: ideal}
    innovation_variance: {fixed: ideal}
    decay: {fixed: ideal}
Ideal-UCB:
  extends: Ideal-SM
  description: Ideal Kalman filter with an uncertainty bonus of either sign
  citation: Stojić et al. (2020), Eq. 1, 2 and 4; Daw et al. (2006, Nature)
  choice: [value, uncertainty]
  parameters:
    uncertainty_bonus: {link: identity, location: "normal(0, 1)", scale: "half_normal(1)"}
Ideal-SM-sticky:
  extends: Ideal-SM
  description: Ideal Kalman filter with softmax and perseveration
  choice: [value, perseveration]
Ideal-UCB-sticky:
  extends: Ideal-UCB
  description: Ideal Kalman filter with an uncertainty bonus of either sign, and perseveration
  choice: [value, uncertainty, perseveration]
Ideal-SM-sticky-start:
  extends: Ideal-SM-sticky
  description: Ideal-SM-sticky from an initial value that is fitted, one for everyone
  parameters: {optimism: {fixed: null}}
Ideal-UCB-sticky-start:
  extends: Ideal-UCB-sticky
  description: Ideal-UCB-sticky from an initial value that is fitted, one for everyone
  parameters: {optimism: {fixed: null}}

# Choice by sampling
Ideal-Thompson:
  extends: Ideal-SM
  description: Ideal Kalman filter with Thompson sampling, whose samples may be too tight or too loose
  citation: Thompson (1933, Biometrika); Speekenbrink and Konstantinidis (2015, Topics in Cognitive Science)
  utility: sampling_weight * value
  response: thompson
  parameters:
    sampling_weight: &sampling_weight
      {symbol: w₁, meaning: weight of value against its uncertainty; 1 in exact Thompson sampling,
       link: log, location: "normal(0, 1.5)", scale: "half_normal(1)"}
Probit-Value:
  extends: Ideal-SM
  description: Probit choice by value alone
  citation: Gershman (2018, Cognition)
  utility: inverse_temperature * value
  response: probit
Probit-UCB:
  extends: Probit-Value
  description: Probit choice by value and relative uncertainty
  utility: inverse_temperature * value + uncertainty_weight * uncertainty
  parameters:
    uncertainty_weight: &uncertainty_weight
      {symbol: w₂, meaning: weight of relative uncertainty, units: per reward,
       link: identity, location: "normal(0, 1.5)", scale: "half_normal(1)"}
Probit-Thompson:
  extends: Probit-Value
  description: Probit choice by value over total uncertainty
  utility: sampling_weight * value / sqrt(option_sum(available * variance))
  parameters: {sampling_weight: *sampling_weight}
Probit-Hybrid:
  extends: Probit-Thompson
  description: Probit choice by value over total uncertainty, and by relative uncertainty
  utility: >-
    sampling_weight * value / sqrt(option_sum(available * variance))
    + uncertainty_weight * uncertainty
  parameters: {uncertainty_weight: *uncertainty_weight}

# Variants of the delta rule, written out as in docs/equations.md
Delta-GainLoss:
  description: Delta rule with separate rates for better and worse outcomes than expected
  citation: Frank, Moustafa, Haughey, Curran and Hutchison (2007, PNAS)
  state: {value: 0}
  learn:
    - error = reward - value
    - value = value + if_else(error > 0, gain_rate, loss_rate) * error
  utility: inverse_temperature * value
  parameters:
    gain_rate:
      &rate {symbol: α₊, meaning: share of a positive prediction error that is learnt,
       link: probit, location: "normal(0, 1)", scale: "half_normal(0.5)"}
    loss_rate: {<<: *rate, symbol: α₋, meaning: share of a negative prediction error that is learnt}
Delta-Counterfactual:
  description: >-
    Delta rule that also updates the options not chosen: by their reward if it was seen, and else by
    the opposite of the reward received
  citation: after Gläscher, Hampton and O'Doherty (2009, Cerebral Cortex)
  state: {value: 0}
  learn:
    - value = value + if_else(chosen, learning_rate, counterfactual_rate) * (reward - value)
  every_trial:
    - imagined = available * (1 - observed) * option_sum(chosen * observed)
    - value = value + imagined * counterfactual_rate * (-option_sum(chosen * reward) - value)
  utility: inverse_temperature * value
  parameters:
    counterfactual_rate: {<<: *rate, symbol: αᵤ, meaning: learning rate for options not chosen}
Delta-Forgetting:
  description: Delta rule in which the values of options not chosen fade toward the initial value
  citation: Ito and Doya (2009, Journal of Neuroscience)
  state: {value: 0}
  learn:
    - value = value + learning_rate * (reward - value)
  every_trial:
    - value = value * (1 - (1 - chosen) * forgetting)
  utility: inverse_temperature * value
  parameters:
    forgetting:
      {<<: *rate, symbol: φ, meaning: share of an unchosen option's value lost on each trial,
       location: "normal(-1, 1)"}
Delta-Kernel:
  description: Delta rule with a choice kernel, a fading habit of past choices
  citation: Wilson and Collins (2019, eLife)
  state: {value: 0, kernel: 0}
  learn:
    - value = value + learning_rate * (reward - value)
  every_trial:
    - kernel = kernel + option_sum(chosen) * kernel_rate * (chosen - kernel)
  utility: inverse_temperature * value + kernel_weight * kernel
  parameters:
    kernel_rate: {<<: *rate, symbol: αₖ, meaning: weight of the latest choice in the habit}
    kernel_weight:
      {symbol: βₖ, meaning: log odds in favour of an option that is always chosen,
       link: identity, location: "normal(0, 2)", scale: "half_normal(1)"}
Delta-Range:
  description: Delta rule on outcomes that are rescaled to the range seen so far in the game
  citation: after Bavard, Rustichini and Palminteri (2021, Science Advances)
  state: {adapted_value: 0.5, highest: 0, lowest: 0} # the range starts at the initial value
  every_trial:
    - highest = max(highest, option_max(reward))
    - lowest = min(lowest, option_min(reward))
    - outcome = if_else(highest > lowest, (reward - lowest) / (highest - lowest), 0.5)
    - adapted_value = adapted_value + observed * learning_rate * (outcome - adapted_value)
  utility: sensitivity * adapted_value
  parameters:
    sensitivity:
      &sensitivity {symbol: θ, meaning: sensitivity to the model's own measure of worth,
       link: log, location: "normal(1, 1)", scale: "half_normal(1)"}
Delta-Prospect:
  description: Delta rule on the prospect utility of net outcomes, for the Iowa Gambling Task
  citation: Ahn, Busemeyer, Wagenmakers and Stout (2008, Cognitive Science)
  state: {expectancy: 0}
  learn:
    - net = reward - zero_reward
    - worth = if_else(net > 0, 1, -loss_aversion) * abs(net) ** curvature
    - expectancy = expectancy + learning_rate * (worth - expectancy)
  utility: sensitivity * expectancy
  parameters:
    curvature:
      {symbol: A, meaning: power to which an outcome's size is raised,
       link: probit, location: "normal(0, 1)", scale: "half_normal(0.5)"}
    loss_aversion:
      {symbol: λ, meaning: weight of a loss against a gain of the same size,
       link: log, location: "normal(0, 1)", scale: "half_normal(0.5)"}
    sensitivity: *sensitivity

# Gaze drives choice and learning
Gaze:
  description: Choice from the share of gaze alone
  citation: Stojić et al. (2020), Eq. 10-11
  choice: [gaze]
KFL-aUCB:
  extends: KFL-UCB
  description: KFL-UCB with gaze in the choice rule
  citation: Stojić et al. (2020), Eq. 11-12
  choice: [value, uncertainty, gaze]
aKFL-UCB:
  extends: KFL-UCB
  description: KFL-UCB with laziness that depends on gaze on the outcome
  citation: Stojić et al. (2020), Eq. 13
  parameters: {laziness_slope: {fixed: null}}
aKFL-aUCB:
  extends: aKFL-UCB
  description: KFL-UCB with gaze in both learning and choice
  citation: Stojić et al. (2020), Eq. 11-13
  choice: [value, uncertainty, gaze]
KF-aUCB:
  extends: KFL-aUCB
  description: KF-UCB with gaze in the choice rule
  parameters: {laziness: {fixed: 1}}
KFL-aSM:
  extends: KFL-aUCB
  description: KFL-SM with gaze in the choice rule
  choice: [value, gaze]
KF-aSM:
  extends: KF-aUCB
  description: KF-SM with gaze in the choice rule
  choice: [value, gaze]
aKFL-SM:
  extends: aKFL-UCB
  description: KFL-SM with laziness that depends on gaze on the outcome
  choice: [value]
aKFL-aSM:
  extends: aKFL-aUCB
  description: KFL-SM with gaze in both learning and choice
  choice: [value, gaze]

# Relative fixation: shares of gaze before the choice
RF-Val-Unc:
  description: Shares of gaze from value and uncertainty
  citation: Stojić et al. (2020), Eq. 5-7
  family: relative_fixation
  predictors: [value, uncertainty]
RF-Val: {extends: RF-Val-Unc, description: Shares of gaze from value, predictors: [value]}
RF-Unc: {extends: RF-Val-Unc, description: Shares of gaze from uncertainty, predictors: [uncertainty]}
RF-Null: {extends: RF-Val-Unc, description: Shares of gaze that ignore beliefs, predictors: []}

# Absolute fixation: time spent on the outcome
AF-Full:
  description: Gaze on the outcome from all four predictors
  citation: Stojić et al. (2020), Eq. 8-9
  family: absolute_fixation
  predictors: [unsigned_error, prediction_error, uncertainty, value]
AF-uPE:
  extends: AF-Full
  description: Gaze on the outcome from the unsigned prediction error
  predictors: [unsigned_error]
AF-PE:
  extends: AF-Full
  description: Gaze on the outcome from the prediction error
  predictors: [prediction_error]
AF-Unc:
  extends: AF-Full
  description: Gaze on the outcome from uncertainty
  predictors: [uncertainty]
AF-Val:
  extends: AF-Full
  description: Gaze on the outcome from value
  predictors: [value]
AF-uPE-PE:
  extends: AF-Full
  description: Gaze on the outcome from the unsigned and signed prediction errors
  predictors: [unsigned_error, prediction_error]
AF-uPE-Unc:
  extends: AF-Full
  description: Gaze on the outcome from the unsigned prediction error and uncertainty
  predictors: [unsigned_error, uncertainty]
AF-uPE-Val:
  extends: AF-Full
  description: Gaze on the outcome from the unsigned prediction error and value
  predictors: [unsigned_error, value]
