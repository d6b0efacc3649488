from gazefit.jobs import paths as bandit_paths
from gazefit.jobs import plan as bandit


rule summarise_model:
    """One model's parameters, beliefs and predictions."""
    input:
        plan.inputs(bandit.summarise),
    output:
        bandit_paths.summary_file(STUDY, "{model}"),
    log:
        STUDY.log("summarise-{model}"),
    resources:
        mem_mb=scaled(800, 4),
        runtime=scaled(10, 0.1),
    params:
        call=plan.call(bandit.summarise),
    shell:
        COMMAND


rule gather_tables:
    input:
        plan.inputs(bandit.tables),
    output:
        bandit_paths.tables_file(STUDY),
        [STUDY.table(name) for name in ("evidence", "parameters", "diagnostics")],
    log:
        STUDY.log("tables"),
    wildcard_constraints:
        study=plan.of_task("bandit"),
    resources:
        mem_mb=scaled(800, 2),
        runtime=scaled(10, 0.1),
    params:
        call=plan.call(bandit.tables),
    shell:
        COMMAND


rule draw_figures:
    input:
        plan.inputs(bandit.figures),
    output:
        bandit_paths.figures_file(STUDY),
    log:
        STUDY.log("figures"),
    resources:
        mem_mb=scaled(1000, 10),
        runtime=scaled(15),
    params:
        call=plan.call(bandit.figures),
    shell:
        COMMAND


rule write_report:
    input:
        plan.inputs(bandit.report),
    output:
        STUDY.report,
    log:
        STUDY.log("report"),
    wildcard_constraints:
        study=plan.of_task("bandit"),
    resources:
        mem_mb=scaled(1000, 10),
        runtime=scaled(10),
    params:
        call=plan.call(bandit.report),
    shell:
        COMMAND
