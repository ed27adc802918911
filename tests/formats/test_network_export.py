import json
from pathlib import Path

import numpy as np
import pytest

from workup.cli.main import parse, run
from workup.formats import network_export
from workup.formats.files import UnwritableFile
from workup.formats.network_export import export_network
from workup.formats.networks import read_network
from workup.formats.pgmpy_bridge import to_pgmpy
from workup.model.errors import InvalidNetwork
from workup.model.network import Network, Variable

FIXTURES = Path(__file__).parents[1] / "fixtures"
AWKWARD = Network(
    [
        Variable(
            "Dose (mg)",
            ("<5", ">5", "a b", "a_b"),
            (),
            np.arange(1, 5) / 10,
            comment="Daily",
            position=(3, -4),
        )
    ],
    "Doses",
)


@pytest.mark.parametrize("name", ["out.bif", "out.XMLBIF", "out.xml"])
def test_the_command_writes_the_same_network(tmp_path, capsys, name):
    source = FIXTURES / "garden.uai"
    assert run(parse(["export", str(source), "--output", str(tmp_path / name), "--json"])) == 0
    assert json.loads(capsys.readouterr().out)["output"] == str(tmp_path / name)
    written = read_network(tmp_path / name)["2"]
    assert written.parents == ("0", "1")
    np.testing.assert_array_equal(written.table, read_network(source)["2"].table)


def test_bif_says_what_it_renames(tmp_path):
    variable, states, lost = export_network(AWKWARD, tmp_path / "out.bif")
    assert "“Dose (mg)” is written as “Dose__mg_”" in variable
    assert "“a b” as “a_b_2”" in states
    assert "comments" in lost
    written = read_network(tmp_path / "out.bif")["Dose__mg_"]
    assert (written.states, written.position) == (("<5", ">5", "a_b_2", "a_b"), (3, -4))


def test_xmlbif_keeps_awkward_names(tmp_path):
    assert len(export_network(AWKWARD, tmp_path / "out.xml")) == 1
    written = read_network(tmp_path / "out.xml")["Dose (mg)"]
    assert (written.states, written.position) == (("<5", ">5", "a b", "a_b"), (3, -4))


def test_a_file_that_reads_back_differently_is_not_written(tmp_path, monkeypatch):
    write = network_export._bif
    monkeypatch.setattr(
        network_export, "_bif", lambda network: write(network).replace("0.1, 0.2", "0.2, 0.1")
    )
    with pytest.raises(UnwritableFile, match="would not read back the same"):
        export_network(AWKWARD, tmp_path / "out.bif")
    assert not list(tmp_path.iterdir())


def test_influence_diagrams_and_other_extensions_are_refused(tmp_path):
    diagram = read_network(FIXTURES / "garden.net")
    with pytest.raises(UnwritableFile, match=r"influence diagram.*Water, Joy"):
        export_network(diagram, tmp_path / "out.bif")
    with pytest.raises(InvalidNetwork, match="influence diagram"):
        to_pgmpy(diagram)
    with pytest.raises(UnwritableFile, match=r"\.bif"):
        export_network(AWKWARD, tmp_path / "out.net")


def test_the_command_does_not_overwrite_its_source(tmp_path):
    source = tmp_path / "own.bif"
    source.write_bytes((FIXTURES / "awkward.bif").read_bytes())
    with pytest.raises(UnwritableFile, match="read from this file"):
        run(parse(["export", str(source), "--output", str(source)]))
