// Learning and choice in bandit tasks (Stojić et al. 2020, Eq. 1-4 and 10-13).
// The model arrives as data: see bandit/models/choice_design.py.
functions {
  #include functions/hierarchy.stanfunctions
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
  vector[detail == 3 ? n_views : 0] view_logit;
  matrix[detail == 3 ? n_states : 0, 3] state; // value, variance, uncertainty
  if (detail) {
    #include hierarchy/cells.stan
    #include choice/logits.stan
    vector[n_scored] scores = choice_scores(logit, offer, filled, ragged, careful)[scored_offer];
    #include hierarchy/scores.stan
    if (detail == 3) {
      view_logit = logit;
      if (rule > 0) {
        #include choice/uncertainty.stan
        vector[n_states] value = pick(belief_value, state_belief);
        if (decay_centre_slot) {
          value = decayed_value(value, retained[state_gap],
                                parameter[state_cell, decay_centre_slot]);
        } else if (decay_slot) {
          value .*= retained[state_gap];
        }
        state = append_col(append_col(value, variance), uncertainty);
      }
    }
  }
}

