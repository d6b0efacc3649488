"""The bandit models: their catalogue, their Stan data, and simulation from them."""
