# Every bandit parameter with its default link and priors. A model overrides them under
# `parameters:`. Priors speak of rewards less `initial_value`, divided by `reward_scale`;
# `fixed` is in reward units. docs/methods.md says what the priors imply.

# Learning
optimism:
  {symbol: v₀, meaning: "how far above `initial_value` options start; within ± `reward_scale`",
   range: real, units: reward, link: tanh, location: "normal(0, 0.7)", scale: none, fixed: 0}
laziness:
  {symbol: η, meaning: share of the Kalman gain that is used, range: share,
   link: probit, location: "normal(0.5, 1)", scale: "half_normal(1)", fixed: 1}
laziness_slope:
  {symbol: η₁, meaning: change in linked laziness per second of gaze on the outcome, range: real,
   link: identity, location: "normal(0, 0.5)", scale: "half_normal(0.25)", fixed: 0}
initial_variance:
  {symbol: σ²ᵢ, meaning: variance of an option's value before any reward, range: positive,
   units: variance, link: log, location: "normal(0, 1.5)", scale: "half_normal(1)"}
innovation_variance:
  {symbol: σ²ζ, meaning: growth of every option's variance on each trial, range: positive,
   units: variance, link: log, location: "normal(-2.5, 1.5)", scale: "half_normal(1)", fixed: 0}
decay:
  {symbol: 1 - λ, meaning: share of a value's distance from the centre lost on each trial,
   range: share, link: logit, location: "normal(-2, 1.5)", scale: "half_normal(1)", fixed: 0}
decay_centre:
  {symbol: c, meaning: "what values decay toward; `initial_value` unless a model sets or frees it",
   range: real, units: value, link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
learning_rate:
  {symbol: α, meaning: share of the prediction error that is learnt, range: share,
   link: probit, location: "normal(0, 1)", scale: "half_normal(0.5)"}
surprise_rate:
  {symbol: αᵤ, meaning: learning rate for the unsigned prediction error, range: share,
   link: probit, location: "normal(-0.5, 1)", scale: "half_normal(0.5)"}
meta_rate:
  {symbol: μ, meaning: step size of K2's log variance, range: positive,
   units: per variance, link: log, location: "normal(-2, 1)", scale: "half_normal(0.5)"}

# Choice
inverse_temperature:
  {symbol: θ, meaning: sensitivity to value, range: positive,
   units: per reward, link: log, location: "normal(0.5, 1)", scale: "half_normal(1)"}
uncertainty_bonus:
  {symbol: β, meaning: weight of uncertainty against value, range: real,
   link: log, location: "normal(-0.5, 1)", scale: "half_normal(1)"}
perseveration:
  {symbol: ρ, meaning: log odds in favour of the previous choice, range: real,
   link: identity, location: "normal(0, 1.5)", scale: "half_normal(1)"}
win_stay:
  {symbol: w₊, meaning: log odds in favour of the previous choice after a win, range: real,
   link: identity, location: "normal(0, 2)", scale: "half_normal(1)"}
lose_shift:
  {symbol: w₋, meaning: log odds against the previous choice after a loss, range: real,
   link: identity, location: "normal(0, 2)", scale: "half_normal(1)"}
option_bias:
  {symbol: b, meaning: fixed log odds in favour of an option; there is one for each, range: real,
   link: identity, location: "normal(0, 1)", scale: "half_normal(1)"}
gaze_weight:
  {symbol: τ, meaning: sensitivity to the share of gaze, range: real,
   link: log, location: "normal(1, 1)", scale: "half_normal(0.5)"}
gaze_floor:
  {symbol: ε, meaning: share of gaze that is spread evenly over the options, range: share,
   link: logit, location: "normal(-1.5, 0.75)", scale: "half_normal(0.25)"}
lapse:
  {symbol: ξ, meaning: share of choices that are guesses, range: share,
   link: probit, location: "normal(-2, 0.7)", scale: "half_normal(0.5)"}

# Fixation regressions
value_slope:
  {symbol: βᵥ, meaning: effect of value on gaze, range: real,
   units: per reward, link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
uncertainty_slope:
  {symbol: βᵤ, meaning: effect of log variance on gaze, range: real,
   link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
prediction_error_slope:
  {symbol: β(PE), meaning: effect of the prediction error on gaze, range: real,
   units: per reward, link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
unsigned_error_slope:
  {symbol: β(uPE), meaning: effect of the unsigned prediction error on gaze, range: real,
   units: per reward, link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
gaze_precision:
  {symbol: κ, meaning: how closely shares of gaze follow their expectation, range: positive,
   link: log, location: "normal(0.5, 1.5)", scale: "half_normal(1)"}
duration_location:
  {symbol: βᵢ, meaning: "location of gaze on the outcome, in seconds", range: real,
   link: identity, location: "normal(2, 1.5)", scale: "half_normal(1)"}
duration_scale:
  {symbol: ω, meaning: "scale of gaze on the outcome, in seconds", range: positive,
   link: log, location: "normal(0, 1)", scale: "half_normal(0.5)"}
duration_shape:
  {symbol: α, meaning: skew of gaze on the outcome, range: real,
   link: identity, location: "normal(0, 3)", scale: "half_normal(1)"}
