// The model. Each slot is a column of `parameter`.
int<lower=0> rule; // 0: no learning
int<lower=0, upper=1> keeps_surprise;
int<lower=0> n_rates;
array[n_rates] int rate_slot;
int initial_variance_slot;
int inverse_temperature_slot;
int uncertainty_bonus_slot; // here and below, 0 where the model has no such parameter
int innovation_variance_slot;
int decay_slot;
int decay_centre_slot;
int laziness_slope_slot;
int gaze_floor_slot;
int<lower=0> n_terms; // further terms of the logit, each a weight times a feature
array[n_terms] int term_slot;
int gaze_term;

// A track is one option in one game. Tracks are sorted by their count of observations, so
// those with an n-th observation are the first active[n]. Observations are listed by n.
int<lower=0> n_tracks;
array[n_tracks] int track_cell;
int<lower=0> n_steps;
array[n_steps] int active;
int<lower=0> n_observations;
vector[n_observations] reward;
vector[n_observations] noise;
vector[n_observations] feedback_gaze;

// Each track starts with a belief, and each observation makes another.
int<lower=0> n_beliefs;
array[n_beliefs] int belief_cell;

// A gap is the time since a track's last observation, listed once for each cell that meets it.
// Where time changes nothing, each cell has one.
int<lower=1> n_gaps;
array[n_gaps] int gap_cell;
vector[n_gaps] gap_elapsed; // trials of decay
vector[n_gaps] gap_idle; // trials without an observation
array[n_observations] int observation_gap;

// A state is a belief after a gap. Where time changes nothing, the states are the beliefs
// themselves and state_belief is empty.
int<lower=0> n_states;
int<lower=0, upper=1> states_are_beliefs;
array[states_are_beliefs ? 0 : n_states] int state_belief;
array[n_states] int state_gap;
array[n_states] int state_cell;

// A view is an option as it stands at a choice: a state and its features. Views that are the same
// are listed once. Without features they are the states themselves, and view_state is empty.
int<lower=1> n_views;
array[n_terms ? n_views : 0] int view_state;
array[n_terms ? n_views : 0] int view_cell;
array[n_terms] vector[n_views] view_feature;

// The views on offer at each choice, the chosen one first.
int<lower=1> n_places;
array[n_places, n_scored] int offer;
array[n_places] vector[n_scored] filled;
array[n_scored] int scored_offer; // puts those choices in the order of their units
int<lower=0, upper=1> ragged;
int<lower=0, upper=1> careful; // stanli cannot branch on a parameter around long vectors
