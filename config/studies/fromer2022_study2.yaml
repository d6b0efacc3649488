# Study 2 of Frömer, Callaway, Griffiths and Shenhav (2022), on the authors' data.
title: "Frömer et al. (2022), Study 2: attention and confidence in value-based choice"
credit: >-
  Data of Romy Frömer, Frederick Callaway, Thomas L. Griffiths and Amitai Shenhav, from
  github.com/fredcallaway/BASS.
task: value_choice

data:
  download:
    url: https://raw.githubusercontent.com/fredcallaway/BASS/cfeef00703af7a1cda3045d8665f136a9efc1d52/model/data/study2.csv
    sha256: f1a98e33fbaa77932cc0d250538ea4a88764ee87244b16384ecf0e0496bee962
    to: fromer2022/study2.csv
  columns:
    participant: subject
    values: [val1, val2]
    confidence: [conf1, conf2]
    shown: [pt1, pt2]
    choice: choice
    response_time: rt
    order: order
  presentations:
    download:
      url: https://raw.githubusercontent.com/fredcallaway/BASS/cfeef00703af7a1cda3045d8665f136a9efc1d52/model/data/Study2.json
      sha256: 0aff20164223dd7b30f56f446515445bfaa01de14322ec6b236e48726031a453
      to: fromer2022/Study2.json
    column: IndPresDur

exclude:
  second_item_unseen: true

models:
  # As in the paper: one set of values for everyone, matched to a few statistics
  - Bayesian
  - FlatPrior
  - ZeroPrior
  - AverageConfidence
  - Overconfident
  - Underconfident
  - Extended
  # By likelihood, with each person's values
  - Sampling
  - Sampling-UnbiasedPrior
  - Sampling-ZeroPrior
  - Sampling-FlatPrior
  - Sampling-AverageConfidence
  - aDDM
comparisons:
  confidence: [Sampling, Sampling-AverageConfidence]

# The paper's formulas, with its random effects.
regressions:
  choice:
    family: bernoulli
    formula: >-
      choice ~ relative_value + response_time + relative_duration + relative_confidence
      + overall_value + set_confidence + relative_value:set_confidence
      + relative_confidence:overall_value + relative_duration:overall_value
      + (1 + relative_value | participant)
  log_rt:
    formula: >-
      log_rt ~ value_difference + overall_value + relative_confidence + set_confidence
      + (1 + value_difference + overall_value | participant)
  choice_bias:
    family: bernoulli
    formula: >-
      choice ~ relative_value + response_time + relative_duration + relative_confidence
      + overall_value + set_confidence + confidence_bias + relative_value:confidence_bias
      + relative_value:set_confidence + relative_confidence:overall_value
      + relative_duration:overall_value
      + (1 + relative_value | participant)
  log_rt_bias:
    formula: >-
      log_rt ~ value_difference + overall_value + relative_confidence + set_confidence
      + confidence_bias
      + (1 + value_difference + overall_value | participant)

# The paper's verdict, and every coefficient that it prints for this study.
published:
  best: {confidence: Sampling}
  choice:
    intercept: 0.19
    relative_value: 3.39
    response_time: -0.23
    relative_duration: 0.22
    relative_confidence: 0.11
    relative_value:set_confidence: 0.48
    relative_confidence:overall_value: 0.63
    relative_duration:overall_value: 1.08
  log_rt:
    value_difference: -0.23
    overall_value: -0.17
    set_confidence: -0.02
  choice_bias:
    relative_value:confidence_bias: -1.13
  log_rt_bias:
    confidence_bias: -0.12
