for (i in 1 : n_group) {
  group_log_prior += group_prior(group[i], prior_family[i], prior_arguments[i]);
}
if (n_deviations > 0) {
  unit_log_prior -= 0.5 * (square(z) * ones_vector(n_deviations));
}

// Correlated deviations are standard normal too, but each is normal given those before it. With
// the score last, its own term gives the density of the deviations given that score.
if (n_correlated > 0) {
  matrix[n_units, n_correlated + with_score] innovations;
  for (i in 1 : (n_correlated + with_score)) {
    vector[n_units] own;
    if (i <= n_correlated) {
      own = z[ : , correlated[i]];
    } else {
      own = unit_score;
    }
    vector[n_units] rest = own;
    real unexplained = 1;
    for (j in 1 : (i - 1)) {
      real partial = group[n_free + n_scales + n_effects + below(i, j)];
      rest -= unexplained * tanh(partial) * innovations[ : , j];
      unexplained /= cosh(partial);
    }
    rest /= unexplained;
    innovations[ : , i] = rest;
    vector[n_units] change = 0.5 * (square(own) - square(rest)) - log(unexplained);
    if (i <= n_correlated) {
      unit_log_prior += change;
    } else {
      unit_log_prior += score_is_known .* change;
    }
  }
}
