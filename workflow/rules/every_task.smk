from gazefit.jobs import plan as bandit
from gazefit.jobs.fromer2022 import plan as value_choice
from gazefit.jobs.paths import trials_file
from gazefit.pipeline.job import built_marker, download_job
from gazefit.tasks import by_task

prepare_job = by_task(bandit=bandit.prepare, value_choice=value_choice.prepare)
build_job = by_task(bandit=bandit.build, value_choice=value_choice.build)
fit_job = by_task(bandit=bandit.fit, value_choice=value_choice.fit)


rule download:
    """Fetch public data. The output is a marker, so that Snakemake never deletes the data."""
    input:
        plan.inputs(download_job),
    output:
        STUDY.work("downloaded"),
    log:
        STUDY.log("download"),
    localrule: True
    resources:
        mem_mb=scaled(500),
        runtime=scaled(30),
    params:
        call=plan.call(download_job),
    shell:
        COMMAND


rule prepare_trials:
    """Read and validate the trials, after simulating them if the study says so."""
    input:
        plan.inputs(prepare_job),
    output:
        trials_file(STUDY),
    log:
        STUDY.log("prepare"),
    resources:
        mem_mb=scaled(2000),
        runtime=scaled(15),
    params:
        call=plan.call(prepare_job),
    shell:
        COMMAND


rule compile_program:
    """Compile one Stan program into the per-user cache."""
    input:
        plan.inputs(build_job),
    output:
        built_marker(STUDY, "{program}"),
    log:
        STUDY.log("compile-{program}"),
    priority: 100  # fits wait for it
    resources:
        mem_mb=scaled(COMPILING_MB),
        runtime=scaled(15),
    params:
        call=plan.call(build_job),
    shell:
        COMMAND


rule fit_model:
    """Sample one model with its evidence, or one value-choice regression."""
    input:
        plan.inputs(fit_job),
    output:
        STUDY.fit("{model}"),
    log:
        STUDY.log("fit-{model}"),
    priority: plan.priority(fit_job)
    threads: plan.threads(fit_job)
    resources:
        mem_mb=scaled(COMPILING_MB, 80),
        runtime=scaled(60, 10),
    params:
        call=plan.call(fit_job),
    shell:
        COMMAND
