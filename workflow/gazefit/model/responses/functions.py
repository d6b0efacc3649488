"""Stan's own functions of the responses, called from Python so that none is written twice."""

import atexit
from collections.abc import Callable
from functools import cache
from typing import Any

from gazefit.bundle import STAN
from gazefit.engine.source import program_text


@cache
def stan_function(file: str, name: str) -> Callable[..., Any]:
    import stanli

    from gazefit.engine.program import stanli_mir

    code = f"functions {{\n{program_text(STAN / f'responses/{file}.stanfunctions')}\n}}"
    return stanli.Function(name, mir=stanli_mir(code, name))


atexit.register(stan_function.cache_clear)  # stanli cannot free them once it has been unloaded
