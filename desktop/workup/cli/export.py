"""`workup export`."""

from argparse import ArgumentParser

from workup.api.export import export
from workup.cli.arguments import add_network, add_output

SUMMARY = "Write a network for GeNIe (XDSL) or Hugin (NET), or as BIF or XMLBIF."


def add_arguments(parser: ArgumentParser) -> None:
    add_network(parser)
    add_output(parser, ".xdsl, .net, .bif or .xml")


run = export
