title: Two-armed bandits of Gershman (2018)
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

# The author's filter: it starts at 0 with variance 100, and assumes a reward variance of 10.
initial_value: 0
reward_variance: 10
define:
  KF-SM: {extends: KF-SM, parameters: {initial_variance: {fixed: 100}}}
  KF-UCB: {extends: KF-UCB, parameters: {initial_variance: {fixed: 100}}}

models: [KF-SM, KF-UCB, KFL-SM, KFL-UCB, KF-UCB-sticky, WSLS]
