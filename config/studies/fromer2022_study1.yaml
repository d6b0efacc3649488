# Study 1 of Frömer, Callaway, Griffiths and Shenhav (2022), on the authors' data.
title: "Frömer et al. (2022), Study 1: attention in value-based choice"
credit: >-
  Data of Romy Frömer, Frederick Callaway, Thomas L. Griffiths and Amitai Shenhav, from
  github.com/fredcallaway/BASS.
task: value_choice

data:
  download:
    url: https://raw.githubusercontent.com/fredcallaway/BASS/cfeef00703af7a1cda3045d8665f136a9efc1d52/model/data/study1.csv
    sha256: 90b6389b9f87e3223d7528eb997fdf70c80e094bbd87f96868f8b1cf1a137276
    to: fromer2022/study1.csv
  columns:
    participant: subject
    values: [val1, val2]
    shown: [pt1, pt2]
    choice: choice
    response_time: rt
    order: order
  presentations:
    download:
      url: https://raw.githubusercontent.com/fredcallaway/BASS/cfeef00703af7a1cda3045d8665f136a9efc1d52/model/data/Study1.json
      sha256: 89eccf617a21833012373d82f50a59ad218f24aee9e77f998b3bb64d11ba89df
      to: fromer2022/Study1.json
    column: IndPresDur

exclude:
  participants: [1019]      # as the authors do
  second_item_unseen: true

models:
  # As in the paper: one set of values for everyone, matched to a few statistics
  - Bayesian
  - FlatPrior
  - ZeroPrior
  - Extended
  # By likelihood, with each person's values
  - Sampling
  - Sampling-UnbiasedPrior
  - Sampling-ZeroPrior
  - Sampling-FlatPrior
  - aDDM
comparisons:
  prior: [Sampling-UnbiasedPrior, Sampling-ZeroPrior, Sampling-FlatPrior]

# The paper's formulas, with its random effects.
regressions:
  choice:
    family: bernoulli
    formula: >-
      choice ~ relative_value + response_time + relative_duration * overall_value
      + (0 + relative_value + relative_duration | participant)
  log_rt:
    formula: >-
      log_rt ~ value_difference + overall_value
      + (1 + value_difference + overall_value | participant)

# The paper's verdict, and every coefficient that it prints for this study.
published:
  best: {prior: Sampling-UnbiasedPrior}
  choice:
    intercept: 0.10
    relative_value: 3.76
    response_time: -0.10
    relative_duration: 0.08
    relative_duration:overall_value: 1.75
  log_rt:
    value_difference: -0.22
    overall_value: -0.14
