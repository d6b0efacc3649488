// Each state's variance, which is its belief's after the gap, and what earns it the bonus.
vector[n_states] variance = pick(belief_variance, state_belief);
if (variance_decays) {
  variance .*= variance_retained[state_gap];
}
if (innovation_variance_slot) {
  variance += innovation[state_gap];
}
vector[n_states] uncertainty;
if (keeps_surprise) {
  uncertainty = pick(belief_surprise, state_belief);
} else {
  uncertainty = sqrt(variance);
}
