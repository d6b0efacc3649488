title: Restless bandits of Speekenbrink and Konstantinidis (2015)
credit: >-
  Speekenbrink and Konstantinidis (2015), Topics in Cognitive Science;
  data from github.com/speekenbrink-lab/data
task: bandit
data:
  download:
    url: https://raw.githubusercontent.com/speekenbrink-lab/data/58ac4394b9658666840a3aefbf7e2c0ca40dedce/Speekenbrink_Konstantinidis_2015.csv
    sha256: ffd97ef3f255be65a3dc05980157ae464dff66ab5ecab1855e4394c5bee26fb4
    to: speekenbrink2015/Speekenbrink_Konstantinidis_2015.csv
  # `id` repeats across conditions, and `block` is not a new game.
  columns: {participant: id2, trial: trial, choice: deck, reward: payoff}
options: [1, 2, 3, 4]
exclude: {participants: [1]} # who never switched; the paper leaves them out too

models:
  - Ideal-SM
  - Ideal-UCB
  - Ideal-Thompson
  - Ideal-SM-sticky
  - Ideal-UCB-sticky
  - Ideal-SM-sticky-start
  - Ideal-UCB-sticky-start
  - Delta-SM-cond
define:
  Delta-SM-cond:
    extends: Delta-SM
    description: Delta rule with softmax, whose parameters differ between the four conditions
    parameters:
      learning_rate: {by: [cond]}
      inverse_temperature: {by: [cond]}
comparisons:
  # One filter for all, so that only the choice rule differs.
  choice_rules: [Ideal-SM, Ideal-UCB, Ideal-Thompson, Ideal-SM-sticky]
