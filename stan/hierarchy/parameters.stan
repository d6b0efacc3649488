parameters {
  vector[n_group] group_raw;
  matrix[n_units, n_varying] unit_raw;
}
transformed parameters {
  // Locations, scales and effects, on the link scale.
  vector[n_group] group = group_centre + group_factor * group_raw;
  // Each unit's standard normal deviation from the group.
  matrix[n_units, n_varying] z;
  // Log prior densities of group_raw and of each unit's unit_raw.
  real group_log_prior = prior_constant + sum(log(diagonal(group_factor)));
  vector[n_units] unit_log_prior = rep_vector(-0.5 * n_varying * log(2 * pi()), n_units);

  for (i in 1 : n_varying) {
    if (scale_knee[i] > 0) {
      real x = group[n_free + i];
      group_log_prior += log(scale_knee[i] * normal_below(x));
      group[n_free + i] = scale_knee[i] * ramp(x);
    }
  }
  for (i in 1 : n_group) {
    group_log_prior += group_prior(group[i], prior_family[i], prior_arguments[i]);
  }

  // Were a unit's likelihood exactly normal, z given the group would be normal with precision
  // L L' and mean inverse(L L') pull. unit_raw is z standardised by these, so it is non-centred
  // where the data are weak, centred where they are strong, and free of the group either way.
  // A real likelihood is often steep on one side and flat on the other, so each unit_raw is first
  // bent along a hyperbola, which gives its two tails their own widths.
  {
    matrix[n_units, n_varying] expected;
    matrix[n_units, n_varying] shifted;
    matrix[n_units, n_varying * n_varying] L; // a row holds one unit's L, row after row
    for (i in 1 : n_varying) {
      vector[n_units] level = rep_vector(group[i], n_units);
      for (e in 1 : n_effects) {
        if (effect_parameter[e] == i) {
          level += group[n_free + n_varying + e] * unit_covariate[e];
        }
      }
      expected[ : , i] = level;
    }
    for (i in 1 : n_varying) {
      vector[n_units] scale = rep_vector(group[n_free + i], n_units);
      vector[n_units] pull = scale
                             .* (unit_slope[i] - rows_dot_product(unit_curvature[i], expected));
      for (j in 1 : i) {
        vector[n_units] rest = group[n_free + j] * scale .* unit_curvature[i, : , j];
        for (k in 1 : (j - 1)) {
          rest -= L[ : , n_varying * (i - 1) + k] .* L[ : , n_varying * (j - 1) + k];
        }
        if (j < i) {
          vector[n_units] below = rest ./ L[ : , n_varying * (j - 1) + j];
          L[ : , n_varying * (i - 1) + j] = below;
          pull -= below .* shifted[ : , j];
        } else {
          vector[n_units] pivot = sqrt(1 + rest);
          L[ : , n_varying * (i - 1) + i] = pivot;
          shifted[ : , i] = pull ./ pivot;
        }
      }
    }
    for (back in 1 : n_varying) {
      int i = n_varying + 1 - back;
      vector[n_units] raw = unit_raw[ : , i];
      vector[n_units] bend = sqrt(1 + square(raw));
      vector[n_units] slope = unit_width[ : , i] + unit_skew[ : , i] .* raw ./ bend;
      vector[n_units] rest = shifted[ : , i] + unit_shift[ : , i]
                             + unit_width[ : , i] .* raw + unit_skew[ : , i] .* bend;
      for (j in (i + 1) : n_varying) {
        rest -= L[ : , n_varying * (j - 1) + i] .* z[ : , j];
      }
      rest ./= L[ : , n_varying * (i - 1) + i];
      z[ : , i] = rest;
      unit_log_prior += log(slope ./ L[ : , n_varying * (i - 1) + i]) - 0.5 * square(rest);
    }
  }
}
