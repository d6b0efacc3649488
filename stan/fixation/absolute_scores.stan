// The log density of each trial's gaze on the outcome.
// sum() of a one-element slice picks that element; plain indexing would switch Stan's compiler
// to its slow memory layout for the whole vector.
vector[n_scored] scores;
for (c in 1 : n_cells) {
  int first = cell_start[c];
  int last = cell_start[c + 1] - 1;
  int n = last - first + 1;
  if (n > 0) {
    real scale = sum(parameter[c : c, scale_slot]);
    real shape = sum(parameter[c : c, shape_slot]);
    row_vector[n_predictors] slope = parameter[c, slope_slot];
    vector[n] location = predictor[first : last] * slope'; // Eq. 9
    vector[n] low = location * (-1 / scale);
    vector[n] high = low + bound / scale;
    vector[n] x = (duration[first : last] - location) * (1 / scale);

    // Eq. 8, divided by the probability of the interval from 0 to the bound.
    vector[n] mass = skew_normal_cumulative(high, shape, owen_node, owen_weight)
                     - skew_normal_cumulative(low, shape, owen_node, owen_weight);
    vector[n] twice_skew = erfc(x * (-shape / sqrt2()));
    vector[n] own; // stanli would copy all of `scores` in and out of a branch that wrote to it
    // The small constants keep the derivatives of this test finite: even unused, NaN would spread.
    if (sum(inv(square(mass) + 1e-30)) < 1e8 && sum(inv_sqrt(twice_skew + 1e-200)) < 1e90) {
      own = log(twice_skew ./ mass) - 0.5 * square(x) - log(scale * sqrt(2 * pi()));
    } else {
      // Far in a tail, those two lose their precision.
      for (i in 1 : n) {
        real log_mass;
        if (sum(mass[i : i]) > 1e-4) {
          log_mass = log(sum(mass[i : i]));
        } else {
          log_mass = skew_normal_log_mass(sum(low[i : i]), sum(high[i : i]), shape, tail_node,
                                          tail_weight);
        }
        real score = skew_normal_log_density(sum(x[i : i]), shape) - log_mass - log(scale);
        own[i : i] = rep_vector(score, 1);
      }
    }
    scores[first : last] = own;
  }
}
