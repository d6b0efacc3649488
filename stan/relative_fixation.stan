// Shares of gaze before a choice: a Dirichlet regression (Stojić et al. 2020, Eq. 5-7).
functions {
  #include functions/hierarchy.stanfunctions
  #include functions/dirichlet.stanfunctions
}
data {
  #include hierarchy/data.stan
  #include tuning/data.stan
  int<lower=2> n_options;
  array[n_scored] int trial_cell;
  array[n_options] vector[n_scored] log_share;
  array[n_options] vector[n_scored] seen;
  array[n_options] vector[n_scored] absence; // 0 if on offer, else a logit that removes it
  int precision_slot;
  int<lower=0> n_predictors;
  array[n_predictors] int slope_slot;
  array[n_predictors, n_options] vector[n_scored] predictor;
}
#include hierarchy/parameters.stan
model {
  #include hierarchy/cells.stan
  #include fixation/relative_scores.stan
  target += group_log_prior + sum(unit_log_prior) + sum(scores);
}
generated quantities {
  #include hierarchy/outputs.stan
  if (detail) {
    #include hierarchy/cells.stan
    #include fixation/relative_scores.stan
    #include hierarchy/scores.stan
  }
}

