"""Stan programs as densities and samplers. Nothing here knows what a model is about."""
