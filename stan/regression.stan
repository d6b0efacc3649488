// Gaussian or logistic regression with correlated effects of one grouping factor.
//
// The columns and the outcome arrive standardised. The sampler moves the scales, the correlations
// and `*_noise`. The coefficients and group effects are their conditional mean given the scales,
// plus their conditional Cholesky factor times that noise. For a Gaussian outcome the noise is then
// exactly standard normal, so no scale, small or large, makes a funnel. For a Bernoulli outcome the
// same map comes from a normal approximation, which affects the speed but not the posterior.
functions {
  #include functions/regression.stanfunctions
}
data {
  int<lower=0, upper=1> gaussian;
  int<lower=1> n_rows;
  int<lower=1> n_fixed;
  int<lower=0> n_varying;
  int<lower=1> n_groups;
  
  // Sums of products of (varying columns, fixed columns, outcome), by group and over all rows.
  // They are sufficient for a Gaussian outcome; for a Bernoulli one they are the approximation.
  array[n_varying] matrix[n_groups, n_varying + n_fixed + 1] group_products;
  matrix[n_fixed + 1, n_fixed + 1] fixed_products;
  
  // The rows of a Bernoulli outcome, sorted by group: (varying columns, fixed columns).
  matrix[gaussian ? 0 : n_rows, n_varying + n_fixed] design;
  array[gaussian ? 0 : n_rows] int<lower=0, upper=1> success;
  array[n_groups + 1] int<lower=1> group_start;
  
  real<lower=0> coefficient_prior_sd;
  real<lower=0> scale_prior_df;
  real<lower=0> scale_prior_sd;
  real<lower=0> correlation_prior_shape;
  
  // Back to the units of the user's columns.
  matrix[n_fixed, n_fixed] fixed_to_original;
  vector[n_fixed] fixed_offset;
  matrix[n_varying, n_varying] varying_to_original;
  real<lower=0> outcome_scale;
}
transformed data {
  int first_fixed = n_varying + 1;
  int n_columns = n_varying + n_fixed + 1;
  matrix[n_fixed, n_fixed] prior_precision = identity_matrix(n_fixed)
                                             / square(coefficient_prior_sd);
  // About the smallest group scale that the data can tell from zero, over the residual scale.
  vector[n_varying] log_resolution;
  for (q in 1 : n_varying) {
    log_resolution[q] = -0.5 * log(mean(group_products[q][ : , q]) * sqrt(n_groups));
  }
}
parameters {
  vector<lower=0>[gaussian] residual_scale;
  vector[n_varying] free_scale;
  cholesky_factor_corr[max(n_varying, 1)] correlation_factor;
  vector[n_fixed] fixed_noise;
  matrix[n_groups, n_varying] group_noise;
}
transformed parameters {
  vector[n_varying] group_scale;
  vector[n_fixed] fixed;
  matrix[n_groups, n_varying] whitened; // the group effects, standard normal under the prior
  matrix[n_varying, n_varying] covariance_factor;
  real log_jacobian = 0;
  {
    real variance = gaussian ? dot_self(residual_scale) : 1.0;
    matrix[n_fixed + 1, n_fixed + 1] marginal = fixed_products / variance;
    array[n_varying] matrix[n_groups, n_columns] factor;
    if (n_varying > 0) {
      // A log scale, but shortened below the resolution, where its long tail would mix slowly.
      vector[n_varying] below = log1p_exp(-free_scale);
      group_scale = sqrt(variance) * exp(log_resolution + free_scale - 0.5 * square(below));
      log_jacobian += sum(log(group_scale) + log1p(below .* inv_logit(-free_scale)));
      covariance_factor = diag_pre_multiply(group_scale, correlation_factor);
      factor = eliminate_groups(group_products, covariance_factor, variance);
    }
    for (q in 1 : n_varying) {
      marginal -= crossprod(factor[q][ : , first_fixed : n_columns]);
    }
    
    // The coefficients given the scales, with the group effects integrated out.
    matrix[n_fixed, n_fixed] precision = marginal[1 : n_fixed, 1 : n_fixed] + prior_precision;
    vector[n_fixed] pull = marginal[1 : n_fixed, n_fixed + 1];
    matrix[n_fixed, n_fixed] fixed_factor = cholesky_decompose(precision);
    vector[n_fixed] shifted = mdivide_left_tri_low(fixed_factor, pull) + fixed_noise;
    fixed = mdivide_right_tri_low(shifted', fixed_factor)';
    log_jacobian -= sum(log(diagonal(fixed_factor)));
    
    // The group effects given the coefficients, by back substitution.
    for (step in 1 : n_varying) {
      int q = n_varying + 1 - step;
      vector[n_groups] rest = group_noise[ : , q]
                              - factor[q][ : , first_fixed : n_columns] * append_row(fixed, -1);
      for (r in (q + 1) : n_varying) {
        rest -= factor[q][ : , r] .* whitened[ : , r];
      }
      whitened[ : , q] = rest ./ factor[q][ : , q];
      log_jacobian -= sum(log(factor[q][ : , q]));
    }
  }
}
model {
  matrix[n_groups, n_varying] effect;
  target += log_jacobian;
  target += normal_lpdf(fixed | 0, coefficient_prior_sd);
  if (n_varying > 0) {
    effect = whitened * covariance_factor';
    target += std_normal_lpdf(to_vector(whitened));
    target += student_t_lpdf(group_scale | scale_prior_df, 0, scale_prior_sd) + n_varying * log2();
    target += lkj_corr_cholesky_lpdf(correlation_factor | correlation_prior_shape);
  }
  
  if (gaussian) {
    vector[n_fixed + 1] weights = append_row(fixed, -1);
    real squared_error = dot_product(weights, fixed_products * weights);
    for (q in 1 : n_varying) {
      vector[n_groups] cross = group_products[q][ : , first_fixed : n_columns] * (2 * weights)
                               + rows_dot_product(group_products[q][ : , 1 : n_varying], effect);
      squared_error += dot_product(effect[ : , q], cross);
    }
    target += student_t_lpdf(residual_scale | scale_prior_df, 0, scale_prior_sd) + log2();
    target += -n_rows * log(sqrt(2 * pi()) * residual_scale[1])
              - 0.5 * squared_error / square(residual_scale[1]);
  } else {
    for (g in 1 : n_groups) {
      int first = group_start[g];
      int last = group_start[g + 1] - 1;
      target += bernoulli_logit_glm_lpmf(success[first : last] | design[first : last], 0,
                  append_row(effect[g]', fixed));
    }
  }
}
generated quantities {
  vector[n_fixed] coefficient = fixed_offset + fixed_to_original * fixed;
  vector[gaussian] residual_sd = outcome_scale * residual_scale;
  vector[n_varying] group_sd;
  matrix[n_varying, n_varying] group_correlation;
  matrix[n_groups, n_varying] group_effect;
  if (n_varying > 0) {
    matrix[n_varying, n_varying] original_factor = varying_to_original * covariance_factor;
    group_sd = sqrt(rows_dot_self(original_factor));
    group_correlation = tcrossprod(diag_pre_multiply(inv(group_sd), original_factor));
    group_effect = whitened * original_factor';
  }
}

