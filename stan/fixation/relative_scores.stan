// The log density of each trial's shares of gaze.
matrix[n_scored, n_predictors] slope = parameter[trial_cell, slope_slot];
matrix[n_scored, n_options] logit; // Eq. 7
vector[n_scored] log_total;
for (k in 1 : n_options) {
  vector[n_scored] attraction = rep_vector(0, n_scored);
  for (p in 1 : n_predictors) {
    attraction += slope[ : , p] .* predictor[p, k];
  }
  attraction += absence[k];
  logit[ : , k] = attraction;
  if (k == 1) {
    log_total = attraction;
  } else {
    log_total += log1p_exp(attraction - log_total);
  }
}
vector[n_cells] precision = parameter[ : , precision_slot];
vector[n_cells] log_precision = log(precision);
vector[n_cells] normaliser = lgamma(precision);
vector[n_scored] shift = log_precision[trial_cell] - log_total;
vector[n_scored] scores = normaliser[trial_cell];
for (k in 1 : n_options) {
  vector[n_scored] log_concentration = logit[ : , k] + shift;
  scores += censored_dirichlet_factor(log_concentration, log_share[k], seen[k]);
}
