// RF-Val-Unc, a Dirichlet regression of shares of gaze, as a loop over games and trials.
data {
  int<lower=1> G; // games
  int<lower=1> T; // trials in a game
  int<lower=2> K; // options
  array[G, T] vector<lower=0, upper=1>[K] gaze; // shares
  real<lower=0> smallest; // a share below this is censored
  array[G, T] vector[K] value;
  array[G, T] vector[K] log_variance;
}
parameters {
  vector[3] mu;
  vector<lower=0>[3] sigma;
  matrix[G, 3] z;
}
transformed parameters {
  vector[G] kappa = exp(mu[1] + sigma[1] * z[ : , 1]);
  vector[G] b_value = mu[2] + sigma[2] * z[ : , 2];
  vector[G] b_variance = mu[3] + sigma[3] * z[ : , 3];
}
model {
  target += normal_lpdf(mu | [0.5, 0, 0], [1.5, 1, 1]);
  target += normal_lpdf(sigma | 0, [1, 0.5, 0.5]) + 3 * log2();
  target += std_normal_lpdf(to_vector(z));
  for (g in 1 : G) {
    for (t in 1 : T) {
      vector[K] attraction = b_value[g] * value[g, t] + b_variance[g] * log_variance[g, t];
      vector[K] a = kappa[g] * softmax(attraction);
      target += lgamma(kappa[g]);
      for (k in 1 : K) {
        if (gaze[g, t, k] >= smallest) {
          target += (a[k] - 1) * log(gaze[g, t, k]) - lgamma(a[k]);
        } else {
          target += a[k] * log(smallest) - lgamma(a[k] + 1);
        }
      }
    }
  }
}

