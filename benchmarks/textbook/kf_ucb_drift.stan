// KF-UCB-drift, a Kalman filter for a restless bandit, as a loop over games and trials.
data {
  int<lower=1> G; // games
  int<lower=1> T; // trials in a game
  int<lower=2> K; // options
  array[G, T] int<lower=1, upper=K> choice;
  array[G, T] real reward;
  array[G] vector<lower=0>[K] noise; // reward variance of each option
}
parameters {
  vector[4] mu;
  vector<lower=0>[4] sigma;
  matrix[G, 4] z;
}
transformed parameters {
  vector[G] s0 = exp(mu[1] + sigma[1] * z[ : , 1]);
  vector[G] innovation = exp(mu[2] + sigma[2] * z[ : , 2]);
  vector[G] theta = exp(mu[3] + sigma[3] * z[ : , 3]);
  vector[G] beta = mu[4] + sigma[4] * z[ : , 4];
}
model {
  target += normal_lpdf(mu | [0, -2.5, 0.5, 0], [1.5, 1.5, 1, 1]);
  target += normal_lpdf(sigma | 0, 1) + 4 * log2();
  target += std_normal_lpdf(to_vector(z));
  for (g in 1 : G) {
    vector[K] E = rep_vector(0, K);
    vector[K] S = rep_vector(s0[g], K);
    for (t in 1 : T) {
      int c = choice[g, t];
      target += categorical_logit_lpmf(c | theta[g] * (E + beta[g] * sqrt(S)));
      S += innovation[g];
      real k = S[c] / (S[c] + noise[g, c]);
      E[c] += k * (reward[g, t] - E[c]);
      S[c] *= 1 - k;
    }
  }
}

