// Delta-DDM, a delta rule that drives a diffusion, as a loop over trials with Stan's Wiener density.
data {
  int<lower=1> G; // games
  int<lower=1> T; // trials in a game
  int<lower=1> P; // participants
  array[G] int<lower=1, upper=P> player;
  array[G, T] int<lower=1, upper=2> choice;
  array[G, T] real reward;
  array[G, T] int<lower=0, upper=1> scored;
  array[G, T] real seconds;
  array[G, T] real guess; // the density of a guess
}
parameters {
  vector[5] mu;
  vector<lower=0>[4] sigma;
  matrix[P, 4] z;
}
transformed parameters {
  vector[P] alpha = Phi(mu[1] + sigma[1] * z[ : , 1]);
  vector[P] delay = exp(mu[2] + sigma[2] * z[ : , 2]);
  vector[P] drift = exp(mu[3] + sigma[3] * z[ : , 3]);
  vector[P] noise = exp(mu[4] + sigma[4] * z[ : , 4]);
}
model {
  real lapse = Phi(mu[5]);
  target += normal_lpdf(mu | [0, -1, 0, -0.3, -2], [1, 0.7, 1, 0.7, 0.7]);
  target += normal_lpdf(sigma | 0, [0.5, 0.5, 0.7, 0.5]) + 4 * log2();
  target += std_normal_lpdf(to_vector(z));
  for (g in 1 : G) {
    int p = player[g];
    vector[2] Q = rep_vector(0, 2);
    for (t in 1 : T) {
      int c = choice[g, t];
      if (scored[g, t]) {
        real v = drift[p] * (Q[c] - Q[3 - c]) / noise[p];
        if (seconds[g, t] > delay[p]) {
          target += log_mix(lapse, log(guess[g, t]),
                            wiener_lpdf(seconds[g, t] | 2 / noise[p], delay[p], 0.5, v));
        } else {
          target += log(lapse * guess[g, t]);
        }
      }
      Q[c] += alpha[p] * (reward[g, t] - Q[c]);
    }
  }
}

