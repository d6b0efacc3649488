# The analyses of gershman2018, where one option is risky and the other always pays 0.
extends: gershman2018
title: Two-armed bandits of Gershman (2018), Experiment 1
credit: >-
  Gershman (2018), Cognition; data from github.com/sjgershm/exploration
data:
  download:
    url: https://raw.githubusercontent.com/sjgershm/exploration/fcdc026528228db61c85e59e2c9fb865db08c699/data1.csv
    sha256: e84d9a294f1119913f0f4ae781b5f18b3c361193d8825746cb7e232a65e943ef
    to: gershman2018_experiment1/data1.csv
  columns: {participant: subject, game: block, trial: trial, choice: choice, reward: reward}
published:
  prevalence:
    four_rules: {Probit-UCB: 0.412, Probit-Thompson: 0.059, Probit-Hybrid: 0.493, Probit-Value: 0.037}
