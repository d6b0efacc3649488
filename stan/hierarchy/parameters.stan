parameters {
  vector[n_group] group_raw;
  matrix[n_units, n_deviations] unit_raw;
}
transformed parameters {
  vector[n_group] group; // locations, scales, effects and partial correlations
  matrix[n_units, n_deviations] z; // each unit's deviations from the group, in scales
  // Log prior densities of group_raw and of each unit's unit_raw.
  real group_log_prior = prior_constant;
  vector[n_units] unit_log_prior = rep_vector(-0.5 * n_deviations * log(2 * pi()), n_units);
  #include tuning/coordinates.stan
  #include hierarchy/priors.stan
}
