# Variants of the model of Frömer, Callaway, Griffiths and Shenhav (2022). A study lists those
# that it wants under `models`, and may `define` more in this same form.
# Each parameter is {fixed: VALUE}, {fitted: [LOW, HIGH]} or {same_as: MODEL}.

Bayesian:
  description: >-
    An unbiased prior, samples weighted by each item's confidence, and no samples of the item
    that is off the screen.
  parameters:
    base_precision: {fixed: 0}              # β₀, Eq. 7: precision per second at no confidence
    confidence_slope: {fitted: [0.001, 1]}  # β₁, Eq. 7: precision per second and confidence point
    attention: {fixed: 0}                   # θ, Eq. 4: share of precision kept off the screen
    prior_bias: {fixed: 1}                  # α, Eq. 10: prior mean as a share of the mean rating
    overconfidence: {fixed: 1}              # γ, Eq. 9: believed over true confidence
    sample_cost: {fitted: [0.001, 1]}       # c, Eq. 14: rating points per second

FlatPrior:
  extends: Bayesian
  description: No expectation about values.
  prior: flat

ZeroPrior:
  extends: Bayesian
  description: Every item is expected to have the lowest value.
  parameters:
    prior_bias: {fixed: 0}

AverageConfidence:
  extends: Bayesian
  description: Confidence sets the noise of samples, but all samples get the same weight.
  confidence: average

# These two keep the Bayesian model's precision and cost. Fitted afresh to accuracy and response
# time, they would lose the very difference that they are meant to show.
Overconfident:
  extends: Bayesian
  description: The Bayesian model, taking its samples for twice as precise as they are.
  parameters:
    confidence_slope: {same_as: Bayesian}
    sample_cost: {same_as: Bayesian}
    overconfidence: {fixed: 2}

Underconfident:
  extends: Overconfident
  description: The Bayesian model, taking its samples for half as precise as they are.
  parameters:
    overconfidence: {fixed: 0.5}

Extended:
  extends: Bayesian
  description: >-
    Attention and prior bias are free, and the slopes of the choice and response time regressions
    are fitted too.
  match: [choice, log_rt]
  parameters:
    attention: {fitted: [0, 1]}
    prior_bias: {fitted: [0, 2]}
