"""The priors of every regression, on the standardised scale that `stan_data` sets up."""

PRIORS = {
    "coefficient_prior_sd": 2.5,
    "scale_prior_df": 3.0,
    "scale_prior_sd": 1.0,
    "correlation_prior_shape": 2.0,
}

METHODS = (
    "Regressions were fitted in Stan with weakly informative priors. The columns of each design "
    "were made uncorrelated, in the order of the formula, and scaled to a mean square of 1. A "
    "Gaussian outcome was centred, if the model had an intercept, and scaled likewise. On that "
    "scale, coefficients had normal(0, {coefficient_prior_sd:g}) priors; the standard deviations "
    "of residuals and of group effects had half-Student-t({scale_prior_df:g}, 0, "
    "{scale_prior_sd:g}) priors; and the correlations of group effects had an "
    "LKJ({correlation_prior_shape:g}) prior. Estimates are reported in the original units."
).format(**PRIORS)
