# The parameters of the responses that predict a time, in the form of parameters.yaml. Times are in
# seconds, and ratings run from 0 to 10. One that is fixed at 0 drops out until a model frees it.

# Every timed response
non_decision_time:
  {symbol: t₀, meaning: "seconds of a response that are not spent deciding", range: real,
   link: log, location: "normal(-1, 0.7)", scale: "half_normal(0.5)"}
lapse:
  {symbol: ξ, meaning: "share of responses that are guesses, at any time in the person's range",
   range: share, link: probit, location: "normal(-2, 0.7)", scale: none}

# Diffusions and races
drift_rate:
  {symbol: v, meaning: speed at which value becomes evidence, range: positive,
   link: log, location: "normal(0, 1)", scale: "half_normal(0.7)"}
noise:
  {symbol: σ, meaning: "standard deviation of a second's evidence; less is more cautious",
   range: positive, link: log, location: "normal(-0.3, 0.7)", scale: "half_normal(0.5)"}
start_bias:
  {symbol: z, meaning: "head start of the first option, as a share of the way to its bound",
   range: real, link: tanh, location: "normal(0, 0.3)", scale: "half_normal(0.2)", fixed: 0}
collapse:
  {symbol: k, meaning: share of the bounds' first height that they lose each second, range: positive,
   link: log, location: "normal(-2.5, 1)", scale: "half_normal(0.5)", fixed: 0}
gaze_discount:
  {symbol: θ, meaning: "share of its value that an item keeps while not looked at; 1 is no bias",
   range: real, link: identity, location: "normal(0.5, 0.5)", scale: "half_normal(0.5)"}
gaze_bonus:
  {symbol: η, meaning: "drift that gaze adds to an option, whatever its value", range: real,
   link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
gaze_gain:
  {symbol: κ, meaning: sensitivity to an option's value that gaze adds, range: real,
   link: identity, location: "normal(0, 1)", scale: "half_normal(0.5)"}
lead_sensitivity:
  {symbol: τ, meaning: how sharply an item's drift follows its lead over its best rival,
   range: positive, link: log, location: "normal(-0.5, 1)", scale: "half_normal(0.7)"}

# Frömer et al. (2022)
base_precision:
  {symbol: β₀, meaning: precision of a second's samples at no confidence, range: positive,
   link: log, location: "normal(-3, 1.5)", scale: "half_normal(1)", fixed: 0}
confidence_slope:
  {symbol: β₁, meaning: precision of a second's samples for each point of confidence,
   range: positive, link: log, location: "normal(-4, 1.5)", scale: "half_normal(1)"}
overconfidence:
  {symbol: γ, meaning: believed over true confidence, range: positive,
   link: log, location: "normal(0, 0.7)", scale: "half_normal(0.5)", fixed: 1}
attention: # may pass 1, so that an interval can say that looking makes no difference
  {symbol: θ, meaning: "share of its samples that an item keeps while not looked at; 1 is no loss",
   range: real, link: log, location: "normal(-0.7, 1)", scale: "half_normal(0.5)"}
prior_bias:
  {symbol: α, meaning: the prior's mean as a share of the mean rating, range: real,
   link: identity, location: "normal(0.5, 0.75)", scale: "half_normal(0.5)"}
sample_cost:
  {symbol: c, meaning: "cost of a second's sampling, in rating points", range: positive,
   link: log, location: "normal(-3, 1.5)", scale: "half_normal(1)"}
