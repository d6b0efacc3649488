// From each cell's parameters to each view's value, uncertainty and logit.
vector[n_views] value;
vector[n_views] variance;
vector[n_views] uncertainty;
vector[n_views] logit;
if (rule > 0) {
  // What each gap does to a belief.
  vector[n_gaps] retained;
  vector[n_gaps] innovation;
  if (decay_slot) {
    vector[n_cells] cell_retention = log_retention(parameter[ : , decay_slot]);
    vector[n_gaps] log_retained = cell_retention[gap_cell];
    retained = exp(log_retained .* gap_elapsed);
    if (innovation_variance_slot) {
      innovation = parameter[gap_cell, innovation_variance_slot] .* piled_innovation(log_retained, gap_idle);
    }
  } else if (innovation_variance_slot) {
    innovation = parameter[gap_cell, innovation_variance_slot] .* gap_idle;
  }
  vector[n_gaps] innovation_to_update; // with that of the trial of the observation (Eq. 2)
  if (innovation_variance_slot) {
    innovation_to_update = innovation + parameter[gap_cell, innovation_variance_slot];
  }

  matrix[n_observations, n_rates] rate;
  for (r in 1 : n_rates) {
    if (r == 1 && laziness_slope_slot) {
      // Eq. 13: gaze on the outcome shifts the laziness on its link scale.
      vector[n_observations] shifted = on_link[observation_cell, rate_slot[1]] + parameter[observation_cell, laziness_slope_slot] .* feedback_gaze;
      rate[ : , 1] = inverse_link(shifted, link[rate_slot[1]]);
    } else {
      rate[ : , r] = parameter[observation_cell, rate_slot[r]];
    }
  }

  // Values start at 0 because rewards arrive with the initial value subtracted.
  matrix[n_tracks + n_observations, n_belief_parts] belief;
  belief[1 : n_tracks, 1] = rep_vector(0, n_tracks);
  belief[1 : n_tracks, 2] = parameter[track_cell, initial_variance_slot];
  if (n_belief_parts == 3) {
    belief[1 : n_tracks, 3] = sqrt(parameter[track_cell, initial_variance_slot]);
  }
  int before = 0; // where the previous step's beliefs start
  int done = 0;
  for (step in 1 : n_steps) {
    int n = active[step];
    vector[n] prior_value = belief[before + 1 : before + n, 1];
    vector[n] prior_variance = belief[before + 1 : before + n, 2];
    if (decay_slot) {
      vector[n] kept = retained[observation_gap[done + 1 : done + n]];
      prior_value = decayed_value(prior_value, kept, parameter[track_cell[1 : n], decay_centre_slot]);
      prior_variance .*= square(kept);
    }
    if (innovation_variance_slot) {
      prior_variance += innovation_to_update[observation_gap[done + 1 : done + n]];
    }
    belief[n_tracks + done + 1 : n_tracks + done + n] = learn(rule, prior_value, prior_variance, belief[before + 1 : before + n],
        reward[done + 1 : done + n], noise[done + 1 : done + n], rate[done + 1 : done + n]);
    before = n_tracks + done;
    done += n;
  }

  value = belief[view_belief, 1];
  if (decay_slot) {
    value = decayed_value(value, retained[view_gap], parameter[view_cell, decay_centre_slot]);
  }
  if (uncertainty_bonus_slot || detail == 3) {
    variance = belief[view_belief, 2];
    if (decay_slot) {
      variance .*= square(retained)[view_gap];
    }
    if (innovation_variance_slot) {
      variance += innovation[view_gap];
    }
    uncertainty = uncertainty_of(variance, belief, view_belief);
  }
  if (uncertainty_bonus_slot) {
    logit = upper_confidence(value, uncertainty, parameter[view_cell, inverse_temperature_slot], parameter[view_cell, uncertainty_bonus_slot]);
  } else {
    logit = parameter[view_cell, inverse_temperature_slot] .* value; // Eq. 3
  }
} else {
  logit = rep_vector(0, n_views);
}
for (t in 1 : n_terms) {
  vector[n_cells] weight = parameter[ : , term_slot[t]];
  if (t == gaze_term) {
    weight = gaze_coefficient(weight, parameter[ : , gaze_floor_slot]);
  }
  logit += weight[view_cell] .* view_feature[t];
}
