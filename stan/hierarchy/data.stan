// The model's parameters: first those that vary by unit, then the pooled, then the fixed.
int<lower=0> n_varying;
int<lower=n_varying> n_free;
int<lower=n_free> n_parameters;
array[n_free] int<lower=1, upper=5> link;
vector[n_parameters - n_free] fixed;

// A cell is a unit under one set of conditions: what has one value of every parameter.
int<lower=1> n_units;
int<lower=n_units> n_cells;
array[n_cells] int<lower=1, upper=n_units> cell_unit;
int<lower=0> n_effects;
array[n_effects] int<lower=1, upper=n_free> effect_parameter;
array[n_effects] vector[n_cells] cell_covariate;

// A unit deviates from the group in each varying parameter, and then in each of its own slopes.
int<lower=n_varying> n_deviations;
int<lower=n_varying, upper=n_deviations> n_scales;
array[n_deviations] int<lower=1, upper=n_free> deviation_parameter;
array[n_deviations] int deviation_scale; // its position among the group parameters
array[n_deviations - n_varying] vector[n_cells] slope_covariate;

// Deviations may be correlated with each other, and with one standardised score of each unit.
int<lower=0> n_correlated;
array[n_correlated] int correlated;
int<lower=0, upper=1> with_score;
vector[n_units] unit_score;
vector[n_units] score_is_known;

// The observations that the likelihood scores, sorted by unit.
int<lower=1> n_scored;
array[n_units + 1] int unit_start;

// Priors of the group parameters: locations, scales, effects, then partial correlations.
int<lower=1> n_group;
array[n_group] int<lower=1, upper=4> prior_family;
array[n_group, 3] real prior_arguments;
real prior_constant; // normalises the half distributions

// Generated quantities: 0 none, 1 the density by unit, 2 also by observation.
int<lower=0, upper=2> detail;
