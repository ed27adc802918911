"""`workup marginals`."""

from argparse import ArgumentParser, Namespace

from workup.cases.case import Case
from workup.cli.arguments import add_findings, findings_from, names_in
from workup.cli.output import print_json, print_remarks, print_table
from workup.formats.networks import is_network_source, read_network
from workup.formats.opening import open_case
from workup.inference.possibility import require_possible
from workup.inference.posterior import marginals
from workup.model.arrays import share
from workup.wording.numbers import percent

SUMMARY = "The posterior of a network's variables."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="NETWORK", help="a network file, pgmpy:NAME, or a setup")
    parser.add_argument("--variables", metavar="A,B", help="only these (default all)")
    add_findings(parser)


def run(options: Namespace) -> None:
    case: Case | None = None if is_network_source(options.file) else open_case(options.file)
    network = case.setup.network if case else read_network(options.file)
    print_remarks(network)
    given = [*(case.findings if case else ()), *findings_from(options, network)]
    findings = list({finding.variable: finding for finding in given}.values())
    names = names_in(options.variables, network) if options.variables else [v.name for v in network.visible]
    require_possible(network, findings)
    posterior = {
        name: {
            state: float(share(p, marginal[:i].sum() + marginal[i + 1 :].sum()))
            for i, (state, p) in enumerate(zip(network[name].states, marginal, strict=True))
        }
        for name, marginal in marginals(network, findings, names).items()
    }
    if options.json:
        print_json({"posterior": posterior})
        return
    rows = [
        ["" if index else name, state, percent(probability, decimals=2)]
        for name, states in posterior.items()
        for index, (state, probability) in enumerate(states.items())
    ]
    print_table(["Variable", "State", "Probability"], rows, numeric=[2])
