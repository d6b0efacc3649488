from gazefit.pipeline.job import download_job


localrules:
    download,


rule download:
    """Fetch public data. The output is a marker, so that Snakemake never deletes the data."""
    input:
        plan.inputs(download_job),
    output:
        STUDY.work("downloaded"),
    log:
        STUDY.log("download"),
    resources:
        mem_mb=scaled(500),
        runtime=scaled(30),
    params:
        call=plan.call(download_job),
    shell:
        COMMAND
