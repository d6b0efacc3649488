// From each cell's parameters to each view's logit.
vector[n_views] logit;
matrix[n_tracks + n_observations, n_belief_parts] belief;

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

  // Eq. 3-4. Products of parameters are formed once for each gap, not for each view.
  vector[n_gaps] sensitivity = parameter[gap_cell, inverse_temperature_slot];
  if (decay_centre_slot) {
    vector[n_gaps] centre = parameter[gap_cell, decay_centre_slot];
    logit = sensitivity[view_gap]
            .* decayed_value(belief[view_belief, 1], retained[view_gap], centre[view_gap]);
  } else if (decay_slot) {
    vector[n_gaps] faded = sensitivity .* retained;
    logit = faded[view_gap] .* belief[view_belief, 1];
  } else {
    logit = sensitivity[view_gap] .* belief[view_belief, 1];
  }
  if (uncertainty_bonus_slot) {
    vector[n_gaps] bonus = sensitivity .* parameter[gap_cell, uncertainty_bonus_slot];
    #include choice/variance.stan
    logit += bonus[view_gap] .* uncertainty_of(variance, belief, view_belief);
  }
} else {
  logit = rep_vector(0, n_views);
}

for (t in 1 : n_terms) {
  vector[n_gaps] weight = parameter[gap_cell, term_slot[t]];
  if (t == gaze_term) {
    weight = gaze_coefficient(weight, parameter[gap_cell, gaze_floor_slot]);
  }
  logit += weight[view_gap] .* view_feature[t];
}
