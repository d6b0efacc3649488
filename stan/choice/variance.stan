// Each view's variance: its belief's, after the gap.
vector[n_views] variance = belief[view_belief, 2];
if (variance_decays) {
  variance .*= variance_retained[view_gap];
}
if (innovation_variance_slot) {
  variance += innovation[view_gap];
}
