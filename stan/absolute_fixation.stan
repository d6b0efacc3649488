// Time spent on the outcome: a truncated skew-normal regression (Stojić et al. 2020, Eq. 8-9).
functions {
  #include functions/hierarchy.stanfunctions
  #include functions/skew_normal.stanfunctions
}
data {
  #include hierarchy/data.stan
  #include tuning/data.stan
  real<lower=0> bound;
  vector<lower=0, upper=bound>[n_scored] duration;
  array[n_cells + 1] int cell_start; // trials are sorted by cell
  int scale_slot;
  int shape_slot;
  int<lower=1> n_predictors; // the first is the intercept's column of ones
  array[n_predictors] int slope_slot;
  matrix[n_scored, n_predictors] predictor;
  int<lower=1> n_owen;
  row_vector[n_owen] owen_node;
  row_vector[n_owen] owen_weight;
  int<lower=1> n_tail;
  array[n_tail] real tail_node;
  array[n_tail] real tail_weight;
}
#include hierarchy/parameters.stan
model {
  #include hierarchy/cells.stan
  #include fixation/absolute_scores.stan
  target += group_log_prior + sum(unit_log_prior) + sum(scores);
}
generated quantities {
  #include hierarchy/outputs.stan
  if (detail) {
    #include hierarchy/cells.stan
    #include fixation/absolute_scores.stan
    #include hierarchy/scores.stan
  }
}

