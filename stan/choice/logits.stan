// From each cell's parameters to each view's logit.
vector[n_beliefs] belief_value;
vector[n_beliefs] belief_variance;
vector[keeps_surprise * n_beliefs] belief_surprise;

// What each gap does to a belief.
vector[n_gaps] retained; // the share of its value
vector[n_gaps] variance_retained; // the share of its variance
vector[n_gaps] innovation; // the variance gained
int variance_decays = decay_slot && initial_variance_slot;
if (decay_slot) {
  vector[n_cells] cell_retention = log_retention(parameter[ : , decay_slot]);
  vector[n_gaps] log_retained = cell_retention[gap_cell];
  retained = exp(log_retained .* gap_elapsed);
  variance_retained = square(retained);
  if (innovation_variance_slot) {
    vector[n_cells] ceiling = innovation_ceiling(parameter[ : , innovation_variance_slot],
                                                 cell_retention);
    innovation = ceiling[gap_cell] .* share_of_ceiling(log_retained, gap_idle);
  }
} else if (innovation_variance_slot) {
  innovation = parameter[gap_cell, innovation_variance_slot] .* gap_idle;
}

if (rule > 0) {
  #include choice/beliefs.stan
}

// Eq. 3-4. Each product is formed where there are fewest to form: by cell, belief or state.
vector[n_views] logit = rep_vector(0, n_views);
if (rule > 0) {
  vector[n_cells] sensitivity = parameter[ : , inverse_temperature_slot];
  vector[n_beliefs] weighted = sensitivity[belief_cell] .* belief_value;
  vector[n_states] utility = pick(weighted, state_belief);
  if (decay_centre_slot) {
    vector[n_cells] centre = sensitivity .* parameter[ : , decay_centre_slot];
    utility = decayed_value(utility, retained[state_gap], centre[state_cell]);
  } else if (decay_slot) {
    utility .*= retained[state_gap];
  }
  if (uncertainty_bonus_slot) {
    vector[n_cells] bonus = sensitivity .* parameter[ : , uncertainty_bonus_slot];
    #include choice/uncertainty.stan
    utility += bonus[state_cell] .* uncertainty;
  }
  logit = pick(utility, view_state);
}

for (t in 1 : n_terms) {
  vector[n_cells] weight = parameter[ : , term_slot[t]];
  if (t == gaze_term) {
    weight = gaze_coefficient(weight, parameter[ : , gaze_floor_slot]);
  }
  logit += weight[view_cell] .* view_feature[t];
}
