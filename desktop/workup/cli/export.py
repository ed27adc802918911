"""`workup export`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from workup.cli.output import print_json
from workup.formats.files import refuse_to_overwrite
from workup.formats.network_export import export_network
from workup.formats.networks import is_network_source, read_network
from workup.formats.opening import open_case

SUMMARY = "Write a network as BIF or XMLBIF."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="NETWORK", help="a network file, pgmpy:NAME, or a setup")
    parser.add_argument("--output", required=True, metavar="FILE", help="ending in .bif, or .xmlbif or .xml")


def run(options: Namespace) -> None:
    setup = None if is_network_source(options.file) else open_case(options.file).setup
    network = setup.network if setup else read_network(options.file)
    output = Path(options.output)
    refuse_to_overwrite(setup.network_source if setup else options.file, output, "network")
    remarks = [*network.remarks, *export_network(network, output)]
    if options.json:
        print_json({"output": str(output), "remarks": remarks})
    else:
        print(f"Wrote {output}", *remarks, sep="\n")
