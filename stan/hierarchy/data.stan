// The model's parameters: first those that vary by unit, then the pooled, then the fixed.
int<lower=0> n_varying;
int<lower=n_varying> n_free;
int<lower=n_free> n_parameters;
array[n_free] int<lower=1, upper=4> link;
vector[n_parameters - n_free] fixed;

// A cell is a unit under one set of conditions: what has one value of every parameter.
int<lower=1> n_units;
int<lower=n_units> n_cells;
array[n_cells] int<lower=1, upper=n_units> cell_unit;
int<lower=0> n_effects;
array[n_effects] int<lower=1, upper=n_free> effect_parameter;
array[n_effects] vector[n_cells] cell_covariate;

// The observations that the likelihood scores, sorted by unit.
int<lower=1> n_scored;
array[n_units + 1] int unit_start;

// Priors of the group parameters: locations, then scales, then effects.
int<lower=1> n_group;
array[n_group] int<lower=1, upper=4> prior_family;
array[n_group, 3] real prior_arguments;
real prior_constant; // normalises the half distributions

// The coordinates that the sampler moves in. They change its speed, never the posterior.
vector[n_group] group_centre;
matrix[n_group, n_group] group_factor; // lower triangular
vector<lower=0>[n_varying] scale_knee; // 0: scales are given as they are
// A pooled parameter can magnify another's effect on the likelihood, as the innovation variance
// does the bonus's. These give the group parameters as the likelihood feels them.
vector[n_group] felt_offset;
matrix[n_group, n_group] felt_slope;
// A normal approximation of each unit's log likelihood, in those terms. At z = 0 its slope is
// unit_slope, plus each group parameter times its unit_coupling.
matrix[n_units, n_varying] unit_slope;
array[n_group] matrix[n_units, n_varying] unit_coupling;
array[n_varying, n_varying] vector[n_units] unit_curvature;
matrix[n_units, n_varying] unit_shift; // and these three correct for its skew
matrix[n_units, n_varying] unit_width;
matrix[n_units, n_varying] unit_skew;

// Generated quantities: 0 none, 1 the density by unit, 2 also by observation, 3 also predictions.
int<lower=0, upper=3> detail;
