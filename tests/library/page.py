"""A library model's page in the manual."""

from .evidence import Check


def page(evidence, case):
    setup = case.setup
    tested = [check for check in evidence.checks if not check.limit]
    limits = [check for check in evidence.checks if check.limit]
    figures = [[one.what, one.text, one.source] for one in evidence.figures]
    parts = [
        f"# {setup.title}",
        f"{setup.description} {setup.review}",
        _table(
            ["Name", f"`example:{evidence.key}`"],
            [
                ["Meant for", setup.population],
                ["Not for", setup.not_for],
                ["Guideline", setup.guideline.name if setup.guideline else "None: the model leads"],
            ],
        ),
        _list(setup.caveats),
        "## Checks",
        "None of these was used to set a figure. "
        "[The library](../reference/library.md#checks) has the method.",
        _table(["Case", "Published", "Model", "Source"], [_checked(check, case) for check in tested]),
        _table(
            ["Case", "Instruction", "Source"],
            [[step.what, _step(step, setup), step.source] for step in evidence.steps],
        ),
        "## What it does not meet" * bool(limits),
        "Each is from other patients than the model's, or conflicts with another published figure."
        * bool(limits),
        _table(
            ["Case", "Published", "Model", "Source", "Why"],
            [[*_checked(check, case), check.limit] for check in limits],
        ),
        "## How it was made",
        _folded("The published figures", _table(["Figure", "As published", "Source"], figures)),
        _folded("Assumptions", _list(evidence.assumptions)),
        _folded("Sources", _list(sorted([*setup.sources, *evidence.citations]))),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _checked(check: Check, case):
    low, high = check.interval
    published = check.text if "/" not in check.text else f"{check.text} ({100 * low:.3g}-{100 * high:.3g}%)"
    weighted = f", at a prevalence of {100 * check.prevalence:.3g}%" if check.prevalence else ""
    return [check.what + weighted, published, f"{100 * check.value(case):.3g}%", check.source]


def _step(step, setup):
    is_action = step.expected in setup.model_actions
    return step.expected if is_action else f"Next: {setup.network[step.expected].label}"


def _table(headings, rows):
    lines = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([f"| {' | '.join(headings)} |", "|---" * len(headings) + "|", *lines]) if rows else ""


def _list(texts):
    return "\n".join(f"- {text}" for text in texts)


def _folded(title, text):
    return f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"
