"""HSSM's part of addm.py: its fastest path, with one set of parameters for everyone."""

import json
import sys
import time

import jax
import numpy as np
from hssm.addm.likelihoods.jax import compute_addm_loglikelihoods, set_jax_precision

set_jax_precision(True)
trials, found = dict(np.load(sys.argv[1])), {}
for name, (middle, last) in {
    "HSSM, its default nodes": (20, 30),
    "HSSM, more nodes": (30, 45),
}.items():

    def log_likelihood(values, middle=middle, last=last):
        return compute_addm_loglikelihoods(
            *(trials["seconds"], trials["choice"], *values, 1.0, 0.0, 0.0, *trials["ratings"]),
            *(trials["first"], trials["onsets"], trials["count"]),
            order_mid=middle,
            order_last=last,
        ).sum()

    gradient, published = (
        jax.jit(jax.value_and_grad(log_likelihood)),
        np.array([0.3, 0.2, 0.4**0.5]),
    )
    value = jax.block_until_ready(gradient(published))[0]
    started = time.process_time()
    for _ in range(3):
        jax.block_until_ready(gradient(published))
    found[name] = (time.process_time() - started) / 3, float(value)
print(json.dumps(found))
