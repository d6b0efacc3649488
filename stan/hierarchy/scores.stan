// From `scores`, the log likelihood of each observation.
for (u in 1 : n_units) {
  unit_log_lik[u] = sum(segment(scores, unit_start[u], unit_start[u + 1] - unit_start[u]));
}
if (detail >= 2) {
  log_lik = scores;
}
