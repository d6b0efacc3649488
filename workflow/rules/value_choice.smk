from gazefit.jobs.fromer2022 import plan as value_choice
from gazefit.jobs.paths import estimates_file


rule fit_by_simulation:
    """One variant's parameters, and their values in resamples of participants."""
    input:
        plan.inputs(value_choice.estimate),
    output:
        estimates_file(STUDY, "{model}"),
    log:
        STUDY.log("fit-{model}"),
    priority: plan.priority(value_choice.estimate)
    threads: plan.threads(value_choice.estimate)
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(30),
    params:
        call=plan.call(value_choice.estimate),
    shell:
        COMMAND


rule report_value_choices:
    """Simulate each model at its estimates, and write the tables, figures and report."""
    input:
        plan.inputs(value_choice.report),
    output:
        STUDY.report,
        [STUDY.table(name) for name in value_choice.TABLES],
    log:
        STUDY.log("report"),
    wildcard_constraints:
        study=plan.of_task("value_choice"),
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(15),
    params:
        call=plan.call(value_choice.report),
    shell:
        COMMAND
