// The model. Each slot is a column of `parameter`.
int<lower=0> rule; // 0: no learning
int<lower=2, upper=3> n_belief_parts;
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
array[n_observations] int observation_cell;
vector[n_observations] reward;
vector[n_observations] noise;
vector[n_observations] feedback_gaze;

// A gap is the time since a track's last observation, listed once for each cell that meets it.
// Where time changes nothing, each cell has one.
int<lower=1> n_gaps;
array[n_gaps] int gap_cell;
vector[n_gaps] gap_elapsed; // trials of decay
vector[n_gaps] gap_idle; // trials without an observation
array[n_observations] int observation_gap;

// A view is an option as it stands at a choice: its belief, gap and features. Views that are
// the same are listed once. Beliefs are numbered by track first, then by observation.
int<lower=1> n_views;
array[n_views] int view_belief;
array[n_views] int view_gap;
array[n_terms] vector[n_views] view_feature;

// The views on offer at each choice, the chosen one first.
int<lower=1> n_places;
array[n_places, n_scored] int offer;
array[n_places] vector[n_scored] filled;
int<lower=0, upper=1> ragged;
int<lower=0, upper=1> careful; // stanli cannot branch on a parameter around long vectors
