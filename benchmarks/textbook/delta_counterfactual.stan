// Delta-Counterfactual, in which a reward moves every option's value, as a loop over trials.
data {
  int<lower=1> G; // games
  int<lower=1> T; // trials in a game
  int<lower=2> K; // options
  int<lower=1> P; // participants
  array[G] int<lower=1, upper=P> player;
  array[G, T] int<lower=1, upper=K> choice;
  array[G, T] real reward;
}
parameters {
  vector[3] mu;
  vector<lower=0>[3] sigma;
  matrix[P, 3] z;
}
transformed parameters {
  vector[P] alpha = Phi(mu[1] + sigma[1] * z[ : , 1]);
  vector[P] theta = exp(mu[2] + sigma[2] * z[ : , 2]);
  vector[P] unchosen_alpha = Phi(mu[3] + sigma[3] * z[ : , 3]);
}
model {
  target += normal_lpdf(mu | [0, 0.5, 0], 1);
  target += normal_lpdf(sigma | 0, [0.5, 1, 0.5]) + 3 * log2();
  target += std_normal_lpdf(to_vector(z));
  for (g in 1 : G) {
    int p = player[g];
    vector[K] Q = rep_vector(0, K);
    for (t in 1 : T) {
      int c = choice[g, t];
      target += categorical_logit_lpmf(c | theta[p] * Q);
      for (k in 1 : K) {
        if (k == c) {
          Q[k] += alpha[p] * (reward[g, t] - Q[k]);
        } else {
          Q[k] += unchosen_alpha[p] * (-reward[g, t] - Q[k]);
        }
      }
    }
  }
}

