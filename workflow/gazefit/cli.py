"""The `gazefit` command. Each subcommand imports what it needs, so that all start quickly."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from gazefit.errors import RESUMING, GazefitError

STUDY_HELP = "a study file, or the name of a bundled study"


def _check(arguments: argparse.Namespace) -> None:
    from gazefit.tasks import load_study

    for study in map(load_study, arguments.studies):
        print(f"{study.name}\n{study.check()}\n")


def _run(arguments: argparse.Namespace) -> None:
    from gazefit.layout import Layout
    from gazefit.output.ending import conclusions_text
    from gazefit.pipeline.launch import run_workflow, slurm_profile
    from gazefit.tasks import load_study

    if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # stop as tidily as on Ctrl-C
    studies = [load_study(study) for study in arguments.studies]
    for study in studies:
        study.check()
    profile = slurm_profile() if arguments.slurm else []
    passed_on = arguments.snakemake
    run_workflow(
        studies, arguments.out, arguments.cores, [*profile, *passed_on], own_output=bool(passed_on)
    )
    for layout in (Layout(arguments.out / study.name) for study in studies):
        if not passed_on:  # with other targets, or a dry run, the report may be out of date
            print(conclusions_text(layout))
        if layout.report.exists():
            print(f"Report: {layout.report}")


def _init(arguments: argparse.Namespace) -> None:
    from gazefit.config.base import safe_name
    from gazefit.data.init import doubts, draft_study
    from gazefit.files import write_text

    first, *others = arguments.tables
    stem = Path(first.name.removesuffix(".gz")).stem if first.is_file() and not others else "study"
    path = arguments.output or Path(f"{safe_name(stem)}.yaml")
    if path.exists():
        raise GazefitError(f"{path} exists. Delete it, or name another file with --output.")
    reading = {key: getattr(arguments, key) for key in ("sheet", "encoding", "decimal")}
    draft = draft_study(arguments.tables, path, **{k: v for k, v in reading.items() if v})
    write_text(draft, path)
    print(f"Wrote {path}. Read it, then run `gazefit check` on it.")
    for doubt in doubts(draft):
        print(f"Check: {doubt}")


def _models(arguments: argparse.Namespace) -> None:
    from gazefit.catalogues import list_models

    print(list_models(arguments.names))


def _schema(arguments: argparse.Namespace) -> None:
    from gazefit.schema import schema_text

    print(schema_text(), end="")


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("give a whole number above 0, or `all`")
    return text


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="gazefit", description="Hierarchical Bayesian models of learning, choice and gaze."
    )
    parser.add_argument("--version", action="version", version=f"gazefit {version('gazefit')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    init = commands.add_parser("init", help="write a study file for a table of trials")
    init.add_argument(
        "tables", nargs="+", type=Path, metavar="TABLE", help="files, or a pattern like raw/*.csv"
    )
    init.add_argument("-o", "--output", type=Path, help="the study file (default: after the table)")
    init.add_argument("--sheet", help="the sheet of a workbook")
    init.add_argument("--encoding", help="of a text file that is not UTF-8")
    init.add_argument("--decimal", choices=[".", ","], help="the decimal mark")
    init.set_defaults(action=_init)

    check = commands.add_parser("check", help="validate studies, and print what was read")
    check.add_argument("studies", nargs="+", metavar="STUDY", help=STUDY_HELP)
    check.set_defaults(action=_check)

    run = commands.add_parser(
        "run",
        help="fit studies and write their reports",
        epilog="Arguments after -- go to Snakemake, as in: gazefit run quickstart -- --dry-run",
    )
    run.add_argument("studies", nargs="+", metavar="STUDY", help=STUDY_HELP)
    run.add_argument("--out", type=Path, default=Path("results"), help="default: results")
    run.add_argument("--cores", type=_cores, default="all", help="default: all")
    run.add_argument("--slurm", action="store_true", help="submit the jobs to a Slurm cluster")
    run.set_defaults(action=_run)

    models = commands.add_parser("models", help="list the models with their parameters and priors")
    models.add_argument("names", nargs="*", metavar="MODEL", help="default: all")
    models.set_defaults(action=_models)

    schema = commands.add_parser("schema", help="print the JSON Schema of study files")
    schema.set_defaults(action=_schema)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    split = words.index("--") if "--" in words else len(words)
    arguments = _parser().parse_args(
        words[:split], argparse.Namespace(snakemake=words[split + 1 :])
    )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every encoding has Greek letters
    try:
        arguments.action(arguments)
    except BrokenPipeError:
        return 141
    except (GazefitError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"Stopped. {RESUMING}", file=sys.stderr)
        return 130
    return 0
