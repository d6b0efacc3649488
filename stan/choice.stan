// Learning and choice in bandit tasks (Stojić et al. 2020, Eq. 1-4 and 10-13).
// The model arrives as data: see bandit/models/choice_design.py.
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
  target += sum(choice_scores(logit, offer, filled, ragged, careful));
}
generated quantities {
  #include hierarchy/outputs.stan
  matrix[detail == 3 ? n_views : 0, 4] prediction; // logit, value, variance, uncertainty
  if (detail) {
    #include hierarchy/cells.stan
    #include choice/logits.stan
    vector[n_scored] scores = choice_scores(logit, offer, filled, ragged, careful);
    #include hierarchy/scores.stan
    if (detail == 3) {
      prediction[ : , 1] = logit;
      if (rule > 0) {
        #include choice/variance.stan
        prediction[ : , 2] = belief[view_belief, 1];
        if (decay_slot) {
          vector[n_gaps] centre = rep_vector(0, n_gaps);
          if (decay_centre_slot) {
            centre = parameter[gap_cell, decay_centre_slot];
          }
          prediction[ : , 2] = decayed_value(belief[view_belief, 1], retained[view_gap],
                                             centre[view_gap]);
        }
        prediction[ : , 3] = variance;
        prediction[ : , 4] = uncertainty_of(variance, belief, view_belief);
      }
    }
  }
}

