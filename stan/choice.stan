// Learning and choice in bandit tasks (Stojić et al. 2020, Eq. 1-4 and 10-13).
// The model arrives as data: see bandit/choice_design.py.
functions {
  #include functions/hierarchy.stanfunctions
  #include functions/learning.stanfunctions
  #include functions/drift.stanfunctions
  #include functions/choice.stanfunctions
}
data {
  #include hierarchy/data.stan
  #include choice/data.stan
}
#include hierarchy/parameters.stan
model {
  #include hierarchy/cells.stan
  #include choice/logits.stan
  target += group_log_prior + sum(unit_log_prior);
  target += dot_product(times_chosen, logit) - sum(log_denominator(logit, offer, filled, ragged));
}
generated quantities {
  #include hierarchy/outputs.stan
  matrix[detail == 3 ? n_views : 0, 4] prediction; // logit, value, variance, uncertainty
  if (detail) {
    #include hierarchy/cells.stan
    #include choice/logits.stan
    vector[n_scored] scores = logit[chosen_view] - log_denominator(logit, offer, filled, ragged);
    #include hierarchy/scores.stan
    if (detail == 3) {
      prediction[ : , 1] = logit;
      if (rule > 0) {
        prediction[ : , 2] = value;
        prediction[ : , 3] = variance;
        prediction[ : , 4] = uncertainty;
      }
    }
  }
}
