"""One report from a study's two parts: the models with a likelihood, and the paper's analysis."""

from dataclasses import replace

from gazefit.output.content import Report, Section

_PAPER = "Frömer et al.'s analysis"


def joined_report(modelled: Report, paper: Report) -> Report:
    own = [
        Section(f"{_PAPER}: {section.title.lower()}", section.blocks)
        for section in paper.sections
        if section.title != "Data"
    ]
    notes = [b for section in paper.sections if section.title == "Data" for b in section.blocks]
    first, *rest = paper.conclusions
    sections = [
        Section(
            "Data",
            [
                *s.blocks,
                *(n for n in notes if n not in [b for b in s.blocks if isinstance(b, str)]),
            ],
        )
        if s.title == "Data"
        else s
        for s in modelled.sections
    ]
    return replace(
        modelled,
        conclusions=[*modelled.conclusions, f"From the paper's own analysis. {first}", *rest],
        warnings=[*modelled.warnings, *paper.warnings],
        skipped=[*modelled.skipped, *paper.skipped],
        sections=[*sections, *own],
        methods=[*modelled.methods, *paper.methods],
    )
