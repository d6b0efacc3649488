"""The reference KFL-UCB model in NumPyro: a scan over trials, vectorised over games."""

import numpy as np
import numpyro

numpyro.set_host_device_count(4)
numpyro.enable_x64()

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
from numpyro import distributions  # noqa: E402
from numpyro.infer import MCMC, NUTS  # noqa: E402


def model(chosen, reward, noise):
    mu = numpyro.sample("mu", distributions.Normal(jnp.array([0.0, 2, 0, 0]), 1))
    sigma = numpyro.sample("sigma", distributions.HalfNormal(jnp.ones(4)))
    z = numpyro.sample("z", distributions.Normal(jnp.zeros((len(noise), 4)), 1))
    linked = numpyro.deterministic("unit", mu + sigma * z)
    laziness = jax.scipy.special.ndtr(linked[:, :1])
    initial_variance, theta, beta = jnp.split(jnp.exp(linked[:, 1:]), 3, axis=1)

    def trial(belief, seen):
        (value, variance), (mask, outcome) = belief, seen
        score = (mask * jax.nn.log_softmax(theta * (value + beta * jnp.sqrt(variance)))).sum()
        gain = mask * laziness * variance / (variance + noise)
        return (value + gain * (outcome[:, None] - value), variance * (1 - gain)), score

    start = jnp.zeros(noise.shape), initial_variance * jnp.ones(noise.shape)
    numpyro.factor("choices", jax.lax.scan(trial, start, (chosen, reward))[1].sum())


def sampler(data, length):
    """A function from a seed to the draws and the count of divergences. Its time includes JAX's
    few seconds of tracing."""
    arguments = np.eye(data["K"])[data["choice"].T - 1], data["reward"].T, data["noise"]

    def run(seed):
        mcmc = MCMC(
            NUTS(model), num_warmup=length, num_samples=length, num_chains=4, progress_bar=False
        )
        mcmc.run(jax.random.key(seed), *arguments)
        draws = mcmc.get_samples(group_by_chain=True)
        arrays = [np.reshape(draws[name], (4, length, -1)) for name in ("mu", "sigma", "unit")]
        return list(map(np.asarray, arrays)), mcmc.get_extra_fields()["diverging"].sum()

    return run
