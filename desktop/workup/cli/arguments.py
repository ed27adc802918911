"""Arguments that several subcommands share."""

from argparse import ArgumentParser, Namespace

from workup.cases.case import Case
from workup.cases.history import recorded
from workup.cli.output import print_remarks
from workup.formats.opening import open_case
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.network import Network


def add_findings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--observe", action="append", default=[], metavar="VAR=STATE", help="a result; may be repeated"
    )
    parser.add_argument(
        "--likelihood",
        action="append",
        default=[],
        metavar="VAR=0.8,0.2",
        help="an uncertain finding: the chance of what was seen under each state; may be repeated",
    )


def add_case(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a setup file, a saved case, or example:NAME")
    add_findings(parser)
    parser.add_argument("--over", metavar="A,B", help="narrow the remaining tests to these")


def case_from(options: Namespace) -> Case:
    opened = open_case(options.file)
    print_remarks(opened.setup.network)
    case = opened.enter(*findings_from(options, opened.setup.network))
    if options.over is not None:
        case = case.ranging_over(names_in(options.over, case.setup.network))
    return recorded(opened, case)


def findings_from(options: Namespace, network: Network) -> list[Finding]:
    findings: dict[str, Finding] = {}
    for finding in (
        *(_result(text, network) for text in options.observe),
        *(_likelihood(text, network) for text in options.likelihood),
    ):
        if (earlier := findings.setdefault(finding.variable, finding)) != finding:
            both = " and ".join(f.describe(network[f.variable].states) for f in (earlier, finding))
            raise InvalidFinding(f"It is impossible for {finding.variable} to be both {both}. Give it once.")
    return list(findings.values())


def names_in(text: str, network: Network) -> list[str]:
    """Blanks around a name are dropped, unless they are part of it."""
    if text in network:
        return [text]
    return [name if name in network else name.strip() for name in text.split(",") if name.strip()]


def _split(text: str, usage: str, network: Network) -> tuple[str, str]:
    """At the first “=” that follows a variable's name, since both names and states may hold one."""
    splits = [(text[:place], text[place + 1 :]) for place, mark in enumerate(text) if mark == "="]
    if not splits:
        raise InvalidFinding(f"“{text}” has no “=”. Write {usage}.")
    readings = [(name if name in network else name.strip(), value) for name, value in splits]
    return next((reading for reading in readings if reading[0] in network), readings[0])


def _result(text: str, network: Network) -> Finding:
    name, state = _split(text, "--observe VAR=STATE", network)
    return Finding.result(network[name], state if state in network[name].states else state.strip())


def _likelihood(text: str, network: Network) -> Finding:
    name, numbers = _split(text, "--likelihood VAR=0.8,0.2", network)
    try:
        weights = [float(number) for number in numbers.split(",")]
    except ValueError:
        raise InvalidFinding(
            f"The likelihood of {name} must be numbers like 0.8,0.2, and is “{numbers}”."
        ) from None
    return Finding.weighted(network[name], weights)
