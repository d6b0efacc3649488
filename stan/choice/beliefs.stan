// Fills `belief`: every track's first observation, then every second one, and so on.
// Values start at 0 because rewards arrive with the initial value subtracted.
belief[1 : n_tracks, 1] = rep_vector(0, n_tracks);
if (initial_variance_slot) {
  belief[1 : n_tracks, 2] = parameter[track_cell, initial_variance_slot];
} else {
  belief[1 : n_tracks, 2] = rep_vector(1, n_tracks);
}
if (n_belief_parts == 3) {
  belief[1 : n_tracks, 3] = sqrt(parameter[track_cell, initial_variance_slot]);
}

matrix[n_tracks, n_rates] track_rate = parameter[track_cell, rate_slot];
vector[laziness_slope_slot ? n_observations : 0] gazed_laziness;
if (laziness_slope_slot) {
  // Eq. 13: gaze on the outcome shifts the laziness on its link scale.
  vector[n_observations] shifted = on_link[observation_cell, rate_slot[1]]
                                   + parameter[observation_cell, laziness_slope_slot] .* feedback_gaze;
  gazed_laziness = inverse_link(shifted, link[rate_slot[1]]);
}
vector[n_gaps] innovation_at_update; // includes that of the observation's own trial (Eq. 2)
if (innovation_variance_slot) {
  innovation_at_update = innovation + parameter[gap_cell, innovation_variance_slot];
}

int before = 0; // where the previous step's beliefs start
int done = 0;
for (step in 1 : n_steps) {
  int n = active[step];
  vector[n] value = belief[before + 1 : before + n, 1];
  vector[n] variance = belief[before + 1 : before + n, 2];
  matrix[n, n_rates] rate = track_rate[1 : n];
  if (decay_slot) {
    vector[n] kept = retained[observation_gap[done + 1 : done + n]];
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
    variance += innovation_at_update[observation_gap[done + 1 : done + n]];
  }
  if (laziness_slope_slot) {
    rate[ : , 1] = gazed_laziness[done + 1 : done + n];
  }
  belief[n_tracks + done + 1 : n_tracks + done + n] =
    learn(rule, value, variance, belief[before + 1 : before + n],
          reward[done + 1 : done + n], noise[done + 1 : done + n], rate);
  before = n_tracks + done;
  done += n;
}
