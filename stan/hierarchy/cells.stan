// Each cell's parameters: inverse_link(location + effects + scale * z + own slopes).
matrix[n_cells, n_free] on_link;
matrix[n_cells, n_parameters] parameter;
for (p in 1 : n_free) {
  vector[n_cells] linear = rep_vector(group[p], n_cells);
  if (p <= n_varying) {
    linear += group[n_free + p] * z[cell_unit, p];
  }
  for (e in 1 : n_effects) {
    if (effect_parameter[e] == p) {
      linear += group[n_free + n_scales + e] * cell_covariate[e];
    }
  }
  for (d in (n_varying + 1) : n_deviations) {
    if (deviation_parameter[d] == p) {
      linear += group[deviation_scale[d]] * z[cell_unit, d] .* slope_covariate[d - n_varying];
    }
  }
  on_link[ : , p] = linear;
  parameter[ : , p] = inverse_link(linear, link[p]);
}
for (p in (n_free + 1) : n_parameters) {
  parameter[ : , p] = rep_vector(fixed[p - n_free], n_cells);
}
