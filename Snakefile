from gazefit.bundle import CONFIG
from gazefit.pipeline.plan import COMMAND, COMPILING_MB, Plan, any_of, scaled

# `gazefit run` passes its own studies; a plain `snakemake` takes them from the config file.
if "studies" not in config:

    configfile: CONFIG / "config.yaml"


plan = Plan(config, workflow)
STUDY = plan.layout


# Rules of two tasks that write the same file narrow this to their own task's studies.
wildcard_constraints:
    study=any_of(plan.studies),


rule all:
    input:
        plan.reports("studies"),
    localrule: True


include: "workflow/rules/targets.smk"
include: "workflow/rules/every_task.smk"
include: "workflow/rules/bandit_fits.smk"
include: "workflow/rules/checks.smk"
include: "workflow/rules/results.smk"
include: "workflow/rules/value_choice.smk"
