// From the coordinates that the sampler moves in to `group` and `z`, with the log Jacobians.
// This changes how fast chains mix, never the posterior.
group = group_centre + group_factor * group_raw;
group_log_prior += sum(log(diagonal(group_factor)));
for (i in 1 : n_scales) {
  if (scale_knee[i] > 0) {
    real x = group[n_free + i];
    group_log_prior += log(scale_knee[i] * normal_below(x));
    group[n_free + i] = scale_knee[i] * ramp(x);
  }
}

// Were a unit's likelihood exactly normal, z given the group would be normal with precision
// L L' and mean inverse(L L') pull. unit_raw is z standardised by these, so it is non-centred
// where the data are weak, centred where they are strong, and free of the group either way.
// A real likelihood is often steep on one side and flat on the other, so each unit_raw is first
// bent along a hyperbola, which gives its two tails their own widths.
if (n_deviations > 0) {
  vector[n_group] felt = group .* exp(felt_offset + felt_slope * group);
  matrix[n_units, n_deviations] slope = rep_matrix(0, n_units, n_deviations);
  for (g in 1 : n_group) {
    if (g <= n_free || (g > n_free + n_scales && g <= n_free + n_scales + n_effects)) {
      slope += rep_matrix(felt[g], n_units, n_deviations) .* unit_coupling[g];
    }
  }
  slope += unit_slope;

  matrix[n_units, n_deviations] shifted; // inverse(L) pull
  matrix[n_units, n_deviations] diagonal_of_L;
  matrix[n_units, (n_deviations * (n_deviations - 1)) %/% 2] L; // below the diagonal, row after row
  for (i in 1 : n_deviations) {
    vector[n_units] pull = felt[deviation_scale[i]] * slope[ : , i];
    for (j in 1 : i) {
      vector[n_units] rest = rep_vector(felt[deviation_scale[i]] * felt[deviation_scale[j]], n_units)
                             .* unit_curvature[i, j];
      for (k in 1 : (j - 1)) {
        rest -= L[ : , below(i, k)] .* L[ : , below(j, k)];
      }
      if (j < i) {
        rest ./= diagonal_of_L[ : , j];
        L[ : , below(i, j)] = rest;
        pull -= rest .* shifted[ : , j];
      } else {
        rest = sqrt(1 + rest);
        diagonal_of_L[ : , i] = rest;
        shifted[ : , i] = pull ./ rest;
      }
    }
  }

  matrix[n_units, n_deviations] bend = sqrt(1 + square(unit_raw));
  shifted += unit_shift + unit_width .* unit_raw + unit_skew .* bend;
  for (back in 1 : n_deviations) {
    int i = n_deviations + 1 - back;
    vector[n_units] rest = shifted[ : , i];
    for (j in (i + 1) : n_deviations) {
      rest -= L[ : , below(j, i)] .* z[ : , j];
    }
    z[ : , i] = rest ./ diagonal_of_L[ : , i];
  }
  matrix[n_units, n_deviations] stretch = (unit_width + unit_skew .* unit_raw ./ bend)
                                       ./ diagonal_of_L;
  unit_log_prior += log(stretch) * ones_vector(n_deviations);
}
