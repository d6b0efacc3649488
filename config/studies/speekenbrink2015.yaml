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
initial_value: 0

define:
  # With one game each, only the first four outcomes speak of the initial variance, so it is fixed
  # at about the rewards' own. Everyone shares one innovation variance.
  KF-SM-drift:
    extends: KF-SM-drift
    parameters: {initial_variance: {fixed: 2500}, innovation_variance: {scale: none}}
  # A free innovation variance trades off against the bonus, and that fit does not converge. Here
  # it is fixed at about the reward variance, so the two models differ in more than the bonus.
  KF-UCB-drift:
    extends: KF-UCB-drift
    parameters: {innovation_variance: {fixed: 120}}
  Delta-SM-cond:
    extends: Delta-SM
    description: Delta rule with softmax, whose parameters differ between the four conditions
    parameters:
      learning_rate: {by: [cond]}
      inverse_temperature: {by: [cond]}

models: [KF-SM-drift, KF-UCB-drift, Delta-SM-cond, WSLS]
