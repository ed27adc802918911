from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import workup
from workup.bundled.catalog import SETUP_FILES
from workup.formats.examples import examples
from workup.formats.files import UnwritableFile
from workup.formats.network_export import export_network, export_setup
from workup.formats.networks import read_network
from workup.model.network import Network, Variable
from workup.model.noise import denoised_network
from workup.model.ranges import Range, just_above
from workup.model.repairs import without_repairs

FIXTURES = Path(__file__).parents[1] / "fixtures"
both = pytest.mark.parametrize("extension", [".xdsl", ".net"])


def awkward():
    rng = np.random.default_rng(0)
    ranges = (Range(high=5), Range(5, just_above(7.5)), Range(just_above(7.5)))
    return Network(
        [
            Variable(
                "2nd test",
                ("+", "-"),
                ("lymph node", "node", "lymph_node"),
                rng.dirichlet([1, 1], (3, 4, 2)),
                comment="A node here\nhttps://example.org, 5% <b> & C:\\data",
                position=(100, 300),
            ),
            Variable("lymph node", ("<5", "5 to 7.5", ">7.5"), (), [0.2, 0.3, 0.5], unit="mm", ranges=ranges),
            Variable("node", ("a b", "a_b", "高", "低"), (), [0.1, 0.2, 0.3, 0.4], position=(200, 100)),
            Variable("lymph_node", ("1", "0"), (), [1e-20, 1], sample_sizes=40),
        ],
        "My model (2)",
    )


@both
def test_pgmpy_gives_the_same_posterior(tmp_path, extension):
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import NETReader, XDSLReader

    network, path = awkward(), tmp_path / f"m{extension}"
    export_network(network, path)
    model = (NETReader if extension == ".net" else XDSLReader)(string=path.read_text("utf-8")).get_model()
    assert len(model.nodes) == 4
    evidence = {"x2nd_test": model.states["x2nd_test"][0]}
    found = VariableElimination(model).query(["lymph_node_2"], evidence, show_progress=False).values
    joint = np.einsum("abc,a,b,c->a", network["2nd test"].cpt[..., 0], *(v.cpt for v in list(network)[1:]))
    np.testing.assert_allclose(found, joint / joint.sum())


@both
def test_forbidden_names_live_on_as_labels(tmp_path, extension):
    network = awkward()
    remarks = export_network(network, tmp_path / f"m{extension}")
    assert "The variable “2nd test” is written as “x2nd_test”." in remarks
    assert any("sample sizes" in remark for remark in remarks) == (extension == ".xdsl")
    read = read_network(tmp_path / f"m{extension}")
    size, test = read["lymph_node_2"], read["x2nd_test"]
    assert (size.state_labels, size.unit) == (("<5", "5 to 7.5", ">7.5"), "mm")
    assert size.ranges == network["lymph node"].ranges
    assert (test.label, test.state_labels) == ("2nd test", ("+", "-"))
    assert test.comment == network["2nd test"].comment
    other = read[test.parents[1]]
    assert other.state_labels == network["node"].state_labels
    assert tuple(np.subtract(test.position, other.position)) == (-100, 200)


@both
@pytest.mark.parametrize("example", examples(), ids=lambda example: example.key)
@pytest.mark.usefixtures("few_lotteries")
def test_every_example_reads_back(tmp_path, example, extension):
    setup = example.open().setup
    export_setup(setup, tmp_path / f"m{extension}")
    read = read_network(tmp_path / f"m{extension}")

    def content(variables):
        return sorted(
            (v.label, v.state_labels, v.cpt.tolist(), v.unit, v.decision, v.auxiliary) for v in variables
        )

    assert content(read) == content(denoised_network(without_repairs(setup.network)))
    assert [u.table.tolist() for u in read.utilities] == [u.table.tolist() for u in setup.network.utilities]
    conditions = {condition.variable for condition in setup.conditions}
    tests = [test for test in setup.tests if test.name not in (*conditions, *setup.repairs)]
    assert (len(read.roles.faults), len(read.roles.tests)) == (len(conditions), len(tests))
    if extension == ".xdsl":
        assert sorted((t.cost, t.question) for t in read.roles.tests) == sorted(
            (t.cost, t.question) for t in tests
        )


@both
def test_an_influence_diagram_keeps_its_decision_and_utility(tmp_path, extension):
    diagram = read_network(FIXTURES / "garden.net")
    workup.export(diagram, tmp_path / f"m{extension}")
    read = read_network(tmp_path / f"m{extension}")
    assert read["Water"].decision
    assert read["Water"].informational_parents == diagram["Water"].informational_parents
    np.testing.assert_array_equal(read.utilities[0].table, diagram.utilities[0].table)


def test_xdsl_lists_parents_first_and_net_has_experience(tmp_path):
    export_network(awkward(), tmp_path / "m.xdsl")
    assert ElementTree.parse(tmp_path / "m.xdsl").findall("nodes/cpt")[-1].get("id") == "x2nd_test"
    export_network(awkward(), tmp_path / "m.net")
    assert "experience = (40);" in (tmp_path / "m.net").read_text("utf-8")


@both
def test_ranges_with_a_gap_are_named_as_lost(tmp_path, extension):
    variable = Variable("Age", ("young", "old"), (), [0.5, 0.5], ranges=(Range(0, 30), Range(60, 90)))
    (remark,) = export_network(Network([variable]), tmp_path / f"m{extension}")
    assert remark.endswith("without gaps: Age.")


def test_no_file_of_another_program_or_example_is_lost(tmp_path):
    (tmp_path / "m.xdsl").write_text("GeNIe's")
    assert workup.export(awkward(), tmp_path / "m.xdsl").kept.read_text() == "GeNIe's"
    setup = replace(workup.open_case("example:chest-clinic").setup, network_source=str(tmp_path / "m.xdsl"))
    with pytest.raises(UnwritableFile, match="read from this file"):
        export_setup(setup, tmp_path / "m.xdsl")
    with pytest.raises(UnwritableFile, match="examples"):
        workup.export(awkward(), SETUP_FILES["chest-clinic"].with_suffix(".net"))
