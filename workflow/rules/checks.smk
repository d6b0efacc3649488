from gazefit.jobs.checks import paths as check_paths
from gazefit.jobs.checks import plan as checks
from gazefit.study.check_config import EVERY_RUN, ON_REQUEST
from gazefit.pipeline.plan import any_of


rule check_model:
    """One model's predictive checks, cross-validation and power-scaling."""
    input:
        plan.inputs(checks.check_model),
    output:
        check_paths.model_file(STUDY, "{model}"),
    log:
        STUDY.log("check-{model}"),
    resources:
        mem_mb=scaled(COMPILING_MB, 8),
        runtime=scaled(15, 0.2),
    params:
        call=plan.call(checks.check_model),
    shell:
        COMMAND


rule refit_simulations:
    """Fit one model to a batch of simulated data sets."""
    input:
        plan.inputs(checks.refit),
    output:
        check_paths.refits_file(STUDY, "{experiment}", "{generating}", "{model}", "{batch}"),
    log:
        STUDY.log("refits/{experiment}-{generating}-{model}-{batch}"),
    resources:
        mem_mb=scaled(COMPILING_MB, 80),
        runtime=scaled(240, 40),
    params:
        call=plan.call(checks.refit),
    shell:
        COMMAND


rule widen_priors:
    """One model's evidence under priors of another width."""
    input:
        plan.inputs(checks.widen),
    output:
        check_paths.widened_file(STUDY, "{width}", "{model}"),
    log:
        STUDY.log("priors-{width}-{model}"),
    resources:
        mem_mb=scaled(COMPILING_MB, 80),
        runtime=scaled(60, 10),
    params:
        call=plan.call(checks.widen),
    shell:
        COMMAND


rule predict_later_trials:
    """Refit one model without each participant's last trials, and score those."""
    input:
        plan.inputs(checks.predict_later),
    output:
        check_paths.later_file(STUDY, "{model}"),
    log:
        STUDY.log("later-{model}"),
    resources:
        mem_mb=scaled(COMPILING_MB, 80),
        runtime=scaled(60, 10),
    params:
        call=plan.call(checks.predict_later),
    shell:
        COMMAND


rule assess_check:
    """Turn one check's parts into its tables."""
    input:
        plan.inputs(checks.assess),
    output:
        check_paths.check_file(STUDY, "{check}"),
    log:
        STUDY.log("assess-{check}"),
    wildcard_constraints:
        check=any_of([EVERY_RUN, *ON_REQUEST]),
    resources:
        mem_mb=scaled(800, 4),
        runtime=scaled(10),
    params:
        call=plan.call(checks.assess),
    shell:
        COMMAND


rule report_check:
    """A report of one check alone, for when it is the target."""
    input:
        plan.inputs(checks.report),
    output:
        check_paths.own_layout(STUDY, "{check}").report,
    log:
        STUDY.log("report-{check}"),
    wildcard_constraints:
        check=any_of(ON_REQUEST),
    resources:
        mem_mb=scaled(1000, 4),
        runtime=scaled(10),
    params:
        call=plan.call(checks.report),
    shell:
        COMMAND


for requested in ON_REQUEST:

    rule:
        name:
            requested
        input:
            checks.target(plan, requested),
        localrule: True
