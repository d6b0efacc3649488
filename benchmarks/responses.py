"""A model of each further response, on data of any size that it generated."""

import gazefit
from benchmarks.cases import TRUTH, Case
from gazefit.study.design import TrueValue

_TIMED = {"drift_rate": 1, "noise": 0.8, "non_decision_time": 0.3, "lapse": 0.02}
OF_LEARNING = {
    "Ideal-Thompson": {"sampling_weight": 1},
    "Probit-Hybrid": {"sampling_weight": 1, "uncertainty_weight": 0.5},
    "Delta-DDM": _TIMED | {"learning_rate": 0.3},
    "Delta-Race": _TIMED | {"learning_rate": 0.3, "inverse_temperature": 1},
}
OF_RATINGS = {
    "aDDM": {"drift_rate": 0.2, "gaze_discount": 0.3, "noise": 0.65, "lapse": 0.02},
    "Sampling": {"confidence_slope": 0.014, "sample_cost": 0.1, "attention": 0.8}
    | {"prior_bias": 0.7, "non_decision_time": 0.3, "lapse": 0.02},
}
OPTIONS = dict.fromkeys(OF_LEARNING | OF_RATINGS, 2) | {"Ideal-Thompson": 4, "Delta-Race": 4}
TRUTH |= {
    name: {parameter: TrueValue(group=value, scale=0.1) for parameter, value in values.items()}
    for name, values in (OF_LEARNING | OF_RATINGS).items()
}


def response_case(name, shape):
    truth = {parameter: true.model_dump() for parameter, true in TRUTH[name].items()}
    design = {"participants": shape.participants, "trials": shape.trials, "truth": {name: truth}}
    if name in OF_RATINGS:
        design["looks"] = "presentations" if name == "Sampling" else "fixations"
        task = {"task": "value_choice"}
    else:
        design["option_means"] = [0.5 * option for option in range(shape.options)]
        task = {"options": list(range(shape.options)), "reward_variance": 1}
    study = gazefit.load(task | {"data": {"simulate": design}, "models": [name]})
    model, settings = study._model(name)
    return Case(model, study._trials, settings)
