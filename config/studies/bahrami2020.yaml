title: Restless bandits of Bahrami and Navajas (2020)
credit: >-
  Bahrami and Navajas (2020), osf.io/f3t2a; a third party's copy, from
  github.com/XinxiaomengLiu/A-Comparative-Analysis-of-DNN-and-RL-Models
task: bandit
data:
  download:
    url: https://raw.githubusercontent.com/XinxiaomengLiu/A-Comparative-Analysis-of-DNN-and-RL-Models/9e93f8d70f1df07b80e9cadf6c92e196c32469fd/DataAllSubjectsRewards.csv
    sha256: 32c013d8c916065ac602c10fbc3bb6ad5b8966a1925ed79c68082d00114fd116
    to: bahrami2020/DataAllSubjectsRewards.csv
  # Missed trials were dropped from this copy, so the models cannot count the drift during them.
  columns:
    participant: id
    choice: choice
    reward: reward
    rewards: [reward_c1, reward_c2, reward_c3, reward_c4]
options: [1, 2, 3, 4]

models: [Ideal-SM-sticky, Ideal-UCB-sticky]
