from gazefit.jobs import paths as bandit_paths
from gazefit.jobs import plan as bandit


rule infer_beliefs:
    """A choice model's beliefs, for the fixation regressions that name it."""
    input:
        plan.inputs(bandit.beliefs),
    output:
        bandit_paths.beliefs_file(STUDY, "{model}"),
    log:
        STUDY.log("beliefs-{model}"),
    priority: 100  # fits wait for it
    resources:
        mem_mb=scaled(800, 4),
        runtime=scaled(10, 0.1),
    params:
        call=plan.call(bandit.beliefs),
    shell:
        COMMAND


rule fit_regressions:
    """The mixed-effects regressions, on block means or by trial."""
    input:
        plan.inputs(bandit.regress),
    output:
        bandit_paths.regressions_file(STUDY),
    log:
        STUDY.log("regressions"),
    resources:
        mem_mb=scaled(COMPILING_MB, 20),
        runtime=scaled(20, 2),
    params:
        call=plan.call(bandit.regress),
    shell:
        COMMAND
