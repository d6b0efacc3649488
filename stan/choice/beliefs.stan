// Fills the beliefs: every track's first observation, then every second one, and so on.
// Values start at 0 because rewards arrive with the initial value subtracted.
belief_value[1 : n_tracks] = rep_vector(0, n_tracks);
if (initial_variance_slot) {
  belief_variance[1 : n_tracks] = parameter[track_cell, initial_variance_slot];
} else {
  belief_variance[1 : n_tracks] = rep_vector(1, n_tracks);
}
if (keeps_surprise) {
  belief_surprise[1 : n_tracks] = sqrt(parameter[track_cell, initial_variance_slot]);
}

matrix[n_tracks, n_rates] track_rate = parameter[track_cell, rate_slot];
vector[laziness_slope_slot ? n_observations : 0] gazed_laziness;
if (laziness_slope_slot) {
  // Eq. 13: gaze on the outcome shifts the laziness on its link scale.
  array[n_observations] int cell = belief_cell[n_tracks + 1 : ];
  vector[n_observations] shifted = on_link[cell, rate_slot[1]]
                                   + parameter[cell, laziness_slope_slot] .* feedback_gaze;
  gazed_laziness = inverse_link(shifted, link[rate_slot[1]]);
}
vector[n_gaps] innovation_at_update; // includes that of the observation's own trial (Eq. 2)
if (innovation_variance_slot) {
  innovation_at_update = innovation + parameter[gap_cell, innovation_variance_slot];
}

int before = 0; // where the previous step's beliefs start
int last = 0;
for (step in 1 : n_steps) {
  int n = active[step];
  int first = last + 1;
  last += n;
  vector[n] value = belief_value[before + 1 : before + n];
  vector[n] variance = belief_variance[before + 1 : before + n];
  vector[keeps_surprise * n] surprise;
  if (keeps_surprise) {
    surprise = belief_surprise[before + 1 : before + n];
  }
  if (decay_slot) {
    vector[n] kept = retained[observation_gap[first : last]];
    if (decay_centre_slot) {
      value = decayed_value(value, kept, parameter[track_cell[1 : n], decay_centre_slot]);
    } else {
      value .*= kept;
    }
    if (variance_decays) {
      variance .*= square(kept);
    }
  }
  if (innovation_variance_slot) {
    variance += innovation_at_update[observation_gap[first : last]];
  }

  matrix[n, n_rates] rate = track_rate[1 : n];
  if (laziness_slope_slot) {
    rate[ : , 1] = gazed_laziness[first : last];
  }
  #include choice/learning_rules.stan

  belief_value[n_tracks + first : n_tracks + last] = value;
  belief_variance[n_tracks + first : n_tracks + last] = variance;
  if (keeps_surprise) {
    belief_surprise[n_tracks + first : n_tracks + last] = surprise;
  }
  before = n_tracks + first - 1;
}
