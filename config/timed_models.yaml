# The catalogue's models of a choice and its time, in the form of models.yaml. Default priors are in
# timed_parameters.yaml, and docs/response-times.md explains the responses.

# Rated items: `task: value_choice`
DDM:
  description: Drift diffusion model, in which gaze plays no part
  citation: Ratcliff (1978, Psychological Review)
  utility: drift_rate * rating
  response: diffusion
  parameters:
    drift_rate: {location: "normal(-1.5, 1)"}
aDDM:
  extends: DDM
  description: Attentional drift diffusion model, in which gaze multiplies value
  citation: Krajbich, Armel and Rangel (2010, Nature Neuroscience)
  utility: drift_rate * rating * (fixated + gaze_discount * (1 - fixated))
aDDM-additive:
  extends: DDM
  description: Drift diffusion model in which gaze adds to value
  citation: Cavanagh, Wiecki, Kochar and Frank (2014, Journal of Experimental Psychology, General)
  utility: drift_rate * rating + gaze_bonus * fixated
aDDM-collapsing:
  extends: aDDM
  description: Attentional drift diffusion model with bounds that close in
  parameters: {collapse: {fixed: null}}

GLAM:
  description: Gaze-weighted linear accumulator model, for any number of items
  citation: Thomas, Molter, Krajbich, Heekeren and Mohr (2019, Nature Human Behaviour)
  utility: >-
    drift_rate * logistic(lead_sensitivity * option_lead(rating * (gaze + gaze_discount * (1 - gaze))))
  response: race
  parameters:
    gaze_discount: {symbol: γ}
    noise: {symbol: s, location: "normal(-1, 0.7)"}
    non_decision_time: {fixed: 0}
    lapse: {fixed: 0.05}
GLAM-NoBias:
  extends: GLAM
  description: The same race, in which gaze plays no part
  parameters: {gaze_discount: {fixed: 1}}

Sampling:
  description: Bayesian sampling, with a fitted prior and samples weighted by confidence
  citation: Frömer, Callaway, Griffiths and Shenhav (2022), Eq. 1-18
  utility: rating - prior_bias * mean_rating # Eq. 10
  response: sampling
Sampling-UnbiasedPrior:
  extends: Sampling
  description: Bayesian sampling, in which an item is expected to have the mean rating
  parameters: {prior_bias: {fixed: 1}}
Sampling-ZeroPrior:
  extends: Sampling
  description: Bayesian sampling, in which an item is expected to have the lowest rating
  parameters: {prior_bias: {fixed: 0}}
Sampling-FlatPrior:
  extends: Sampling-ZeroPrior
  description: Bayesian sampling, with no expectation about values
  response: flat_sampling
Sampling-AverageConfidence:
  extends: Sampling
  description: Bayesian sampling, in which confidence sets the samples' noise but not their weight
  process:
    believed_precision: base_precision + overconfidence * confidence_slope * mean_confidence # Eq. 8
Sampling-Overconfidence:
  extends: Sampling
  description: Bayesian sampling, in which each person may over- or underrate their samples
  parameters: {overconfidence: {fixed: null}}

# Learnt values: `task: bandit`
Delta-DDM:
  description: Delta rule that drives a drift diffusion
  citation: Pedersen, Frank and Biele (2017, Psychonomic Bulletin and Review)
  learning: delta
  utility: drift_rate * value
  response: diffusion
Delta-Race:
  description: Delta rule that drives a race, by a softmax of the values on offer
  citation: after Hayes and Touchard (2025), whose race is a linear ballistic accumulator
  learning: delta
  utility: >-
    drift_rate * exp(inverse_temperature * value)
    / option_sum(available * exp(inverse_temperature * value))
  response: race
  # Each person's drift and noise already set how consistent and how fast they are, which leaves
  # little to tell their temperature and non-decision time apart. Slow learning trades off against
  # the temperature, and on the logit scale it does so along a straight line.
  parameters:
    learning_rate: {link: logit, location: "normal(0, 1.6)", scale: "half_normal(0.8)"}
    inverse_temperature: {scale: none}
    non_decision_time: {scale: none}
Delta-Race-additive:
  extends: Delta-Race
  description: Delta rule that drives a race, to whose drifts gaze adds
  utility: >-
    drift_rate * exp(inverse_temperature * value)
    / option_sum(available * exp(inverse_temperature * value)) + gaze_bonus * gaze
Delta-Race-multiplicative:
  extends: Delta-Race
  description: Delta rule that drives a race, with values that gaze multiplies
  utility: >-
    drift_rate * exp(inverse_temperature * value + gaze_gain * gaze * (value - zero_reward))
    / option_sum(available * exp(inverse_temperature * value + gaze_gain * gaze * (value - zero_reward)))
