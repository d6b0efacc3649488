title: Two-armed bandits of Gershman (2018), Experiment 2
credit: >-
  Gershman (2018), Cognition; data from github.com/sjgershm/exploration
task: bandit
data:
  download:
    url: https://raw.githubusercontent.com/sjgershm/exploration/fcdc026528228db61c85e59e2c9fb865db08c699/data2.csv
    sha256: 577ae6c97ba8377006e9e32cad3f590712be04016dfe64b0c696e0e9ab8a46e2
    to: gershman2018/data2.csv
  columns: {participant: subject, game: block, trial: trial, choice: choice, reward: reward}
options: [1, 2]

models:
  # What `gazefit init` drafts
  - Repeat
  - Delta-SM
  - Delta-SM-sticky
  - Ideal-SM-sticky
  - Ideal-UCB-sticky
  - Ideal-SM-sticky-start
  - Ideal-UCB-sticky-start
  # The paper's four rules
  - Probit-Value
  - Probit-UCB
  - Probit-Thompson
  - Probit-Hybrid
comparisons:
  four_rules: [Probit-Value, Probit-UCB, Probit-Thompson, Probit-Hybrid]

# The author's Dirichlet counts, as shares. He fitted each person apart, scored them by BIC, dropped
# trials of 20 s or more, and set the filter's variances himself.
published:
  best: {four_rules: Probit-Hybrid}
  prevalence:
    four_rules: {Probit-UCB: 0.166, Probit-Thompson: 0.058, Probit-Hybrid: 0.660, Probit-Value: 0.117}
