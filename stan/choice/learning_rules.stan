// The learning rules, by their numbers in bandit/models/rules.py. Each updates n beliefs at once:
//   value     expected rewards
//   variance  their variances, with this trial's innovation variance already added
//   surprise  a further state, of length 0 unless the rule keeps one
// from elements `first` to `last` of the rewards seen (`reward`) and of their variances (`noise`),
// and the rule's own parameters (the columns of `rate`). Equations are Stojić et al.'s (2020).
if (rule == 2) {
  // Beside the Kalman filter, a delta rule tracks the unsigned prediction error.
  // Its rates are the laziness and the surprise rate.
  surprise += rate[ : , 2] .* (abs(reward[first : last] - value) - surprise);
}
if (rule == 1 || rule == 2) {
  // The lazy Kalman filter (Eq. 1-2). Its rate is the laziness, which is 1 in the Kalman filter.
  vector[n] gain = rate[ : , 1] .* variance ./ (variance + noise[first : last]);
  value += gain .* (reward[first : last] - value);
  variance -= gain .* variance;
} else if (rule == 3) {
  // Sutton's (1992) K2 rule: the log variance follows the squared prediction error.
  // Each step is divided by 1 plus the sizes of its terms. That leaves small steps as they are,
  // bounds all within (-1, 1), and stops large rates from overshooting into chaos. The floor
  // keeps the square root of the variance differentiable.
  vector[n] error = reward[first : last] - value;
  vector[n] squared = square(error);
  vector[n] expected = noise[first : last] + variance;
  vector[n] change = rate[ : , 1] .* (squared - expected)
                     ./ (2 + rate[ : , 1] .* (squared + expected));
  variance = variance .* exp(change) + 1e-10;
  value += variance ./ (variance + noise[first : last]) .* error;
} else if (rule == 4) {
  // The delta rule. From a start of 1, its "variance" is 1 / (1 + count of observations).
  value += rate[ : , 1] .* (reward[first : last] - value);
  variance ./= 1 + variance;
} else if (rule == 5) {
  // The decay rule: rewards add up, and the sums fade between trials (see drift.stanfunctions).
  value += reward[first : last];
}
