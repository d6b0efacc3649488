// AF-uPE, a truncated skew-normal regression of gaze, as a loop over games and trials.
data {
  int<lower=1> G; // games
  int<lower=1> T; // trials in a game
  real<lower=0> bound;
  array[G, T] real<lower=0, upper=bound> duration;
  array[G, T] real<lower=0> unsigned_error;
}
parameters {
  vector[4] mu;
  vector<lower=0>[4] sigma;
  matrix[G, 4] z;
}
transformed parameters {
  vector[G] intercept = mu[1] + sigma[1] * z[ : , 1];
  vector[G] omega = exp(mu[2] + sigma[2] * z[ : , 2]);
  vector[G] alpha = mu[3] + sigma[3] * z[ : , 3];
  vector[G] slope = mu[4] + sigma[4] * z[ : , 4];
}
model {
  target += normal_lpdf(mu | [2, 0, 0, 0], [1.5, 1, 3, 1]);
  target += normal_lpdf(sigma | 0, [1, 0.5, 1, 0.5]) + 4 * log2();
  target += std_normal_lpdf(to_vector(z));
  for (g in 1 : G) {
    for (t in 1 : T) {
      real xi = intercept[g] + slope[g] * unsigned_error[g, t];
      target += skew_normal_lpdf(duration[g, t] | xi, omega[g], alpha[g]);
      target += -log_diff_exp(skew_normal_lcdf(bound | xi, omega[g], alpha[g]),
                              skew_normal_lcdf(0 | xi, omega[g], alpha[g]));
    }
  }
}

