title: Gaze and learnt value in Hayes and Touchard (2025)
credit: >-
  Hayes and Touchard (2025), A Reinforcement and Sequential Sampling Model Constrained by Gaze
  Data, Experiment 1; data from github.com/william-hayes/RL-LBA-gaze-model
task: bandit
data:
  download:
    url: https://raw.githubusercontent.com/william-hayes/RL-LBA-gaze-model/4349b5ac2d3932d0fac8e567fc3e20bae4e446f0/Exp1_TwoContexts/data/full_modeling_data_Exp1.csv
    sha256: b7cbcd12320769590800a2ef6ee9d68b9d48a097fc261701e016a5fd1ae9776b
    to: hayes2025/full_modeling_data_Exp1.csv
  columns:
    participant: subject
    game: context # two contexts are interleaved
    trial: trial_number
    choice: chosen_option
    response_time: RT
    available: [available_option_1, available_option_2]
    rewards: [outcome_1, outcome_2, outcome_3, outcome_4]
    gaze: [pre_fix_1, pre_fix_2, pre_fix_3, pre_fix_4]
  # Every outcome is seen, so all options are equally uncertain and a bonus cannot be estimated.
  feedback: all
  gaze_unit: shares
  response_time_range: [0.25, 10] # as the authors do
options: [0, 1, 2, 3]

models:
  - Gaze
  - Ideal-SM-sticky
  - Delta-SM
  - Delta-SM-sticky
  - Delta-aSM-sticky
  - RF-Val
  - RF-Null
  # The authors' question, with Wiener races in place of their ballistic accumulators
  - Delta-Race
  - Delta-Race-additive
  - Delta-Race-multiplicative

published:
  best: {choice_and_time: Delta-Race-additive}
