// The coordinates that the sampler moves in. They change its speed, never the posterior.
vector[n_group] group_centre;
matrix[n_group, n_group] group_factor; // lower triangular
vector<lower=0>[n_scales] scale_knee; // 0: scales are given as they are
// A pooled parameter can magnify another's effect on the likelihood, as the innovation variance
// does the bonus's. These give the group parameters as the likelihood feels them.
vector[n_group] felt_offset;
matrix[n_group, n_group] felt_slope;
// A normal approximation of each unit's log likelihood, in those terms. At z = 0 its slope is
// unit_slope, plus each group parameter times its unit_coupling.
matrix[n_units, n_deviations] unit_slope;
array[n_group] matrix[n_units, n_deviations] unit_coupling;
array[n_deviations, n_deviations] vector[n_units] unit_curvature;
matrix[n_units, n_deviations] unit_shift; // and these three correct for its skew
matrix[n_units, n_deviations] unit_width;
matrix[n_units, n_deviations] unit_skew;
