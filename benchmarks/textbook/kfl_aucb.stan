// KFL-aUCB, which has gaze in the choice rule, as a loop over games and trials.
data {
  int<lower=1> G; // games
  int<lower=1> T; // trials in a game
  int<lower=2> K; // options
  array[G, T] int<lower=1, upper=K> choice;
  array[G, T] real reward;
  array[G] vector<lower=0>[K] noise; // reward variance of each option
  array[G, T] vector<lower=0, upper=1>[K] gaze; // shares
}
parameters {
  vector[6] mu;
  vector<lower=0>[6] sigma;
  matrix[G, 6] z;
}
transformed parameters {
  vector[G] eta = Phi(mu[1] + sigma[1] * z[ : , 1]);
  vector[G] s0 = exp(mu[2] + sigma[2] * z[ : , 2]);
  vector[G] theta = exp(mu[3] + sigma[3] * z[ : , 3]);
  vector[G] beta = exp(mu[4] + sigma[4] * z[ : , 4]);
  vector[G] tau = exp(mu[5] + sigma[5] * z[ : , 5]);
  vector[G] epsilon = inv_logit(mu[6] + sigma[6] * z[ : , 6]);
}
model {
  target += normal_lpdf(mu | [0.5, 0, 0.5, -0.5, 1, -1.5], [1, 1.5, 1, 1, 1, 0.75]);
  target += normal_lpdf(sigma | 0, [1, 1, 1, 1, 0.5, 0.25]) + 6 * log2();
  target += std_normal_lpdf(to_vector(z));
  for (g in 1 : G) {
    vector[K] E = rep_vector(0, K);
    vector[K] S = rep_vector(s0[g], K);
    for (t in 1 : T) {
      int c = choice[g, t];
      vector[K] worth = E + beta[g] * sqrt(S);
      vector[K] attention = epsilon[g] / K + (1 - epsilon[g]) * gaze[g, t];
      target += categorical_logit_lpmf(c | theta[g] * worth + tau[g] * attention);
      real k = eta[g] * S[c] / (S[c] + noise[g, c]);
      E[c] += k * (reward[g, t] - E[c]);
      S[c] *= 1 - k;
    }
  }
}

