"""Exports held to what other programs accept. The test with pyAgrum needs the benchmark group."""

import re
from pathlib import Path

import numpy as np
import pytest

import workup
from workup.formats.examples import examples
from workup.formats.net_text import plain
from workup.formats.network_export import EXPORT_KINDS, FOR_PYAGRUM, export_network, export_setup
from workup.formats.networks import read_network
from workup.model.network import Network, Variable
from workup.model.ranges import Range, just_above

FIXTURES = Path(__file__).parents[1] / "fixtures"
NAMES = ["NaN", "experience", "defaulted", "table2", "Температура", "lymph node", "Größe"]
TEXTS = [
    "18–40 years, ≥ 5 µg, 10⁹/L",
    'A "quoted" word, 50% and %41',
    "potential (x); data = 5; states = (a b); node y",
    "opens /* a comment",
    "closes */ it // twice",
    "C:\\new\\",
    "肺炎\tnode\tx 😀",
]
RANGES = [
    (Range(high=-1.5), Range(-1.5)),
    (Range(high=just_above(0)), Range(just_above(0), just_above(1e20))),
    (Range(1e-7, 5), Range(5)),
]
# The tokens that both SamIam's and aGrUM's grammars take: a string, a number, a word or a mark.
PORTABLE_NET = re.compile(
    r'(?:"(?:[ !#-\[\]-~]|\\n)*"|-?\d+(?:\.\d+)?(?:e-?\d+)?(?![\w.])|(?!NaN\b)[A-Za-z]\w*+|[ \n(){}=;|])*+',
    re.ASCII,
)


def troublesome():
    rng = np.random.default_rng(0)
    return Network(
        [
            Variable(
                name,
                ("≤ 5", "高"),
                tuple(NAMES[max(0, i - 2) : i]),
                rng.dirichlet([1, 1], (2,) * min(i, 2)),
                label=TEXTS[i],
                state_labels=(TEXTS[i - 1], TEXTS[i - 2]),
                comment=f"{TEXTS[i - 3]}\n{TEXTS[i - 4]}",
                unit=TEXTS[i - 5],
                ranges=RANGES[i % 3],
                sample_sizes=1e16,
            )
            for i, name in enumerate(NAMES)
        ],
        "Pretest probability – variable",
        comment=TEXTS[0],
    )


def exported(network, path):
    export_network(network, path)
    return read_network(path)


def test_net_holds_only_what_samiam_and_agrum_can_read(tmp_path):
    export_network(troublesome(), tmp_path / "troublesome.net")
    for example in examples():
        if not example.key.startswith("risk-"):  # thousands of variables, all alike
            export_setup(example.open().setup, tmp_path / f"{example.key}.net")
    for path in tmp_path.iterdir():
        text = path.read_text("ascii")
        assert text[PORTABLE_NET.match(text).end() :][:60] == "", path.name
        assert "node experience" not in text


def test_net_reads_back_with_every_text_and_range(tmp_path):
    def content(network):
        variables = [(v.label, v.state_labels, v.comment, v.unit, v.ranges) for v in network]
        return network.name, network.comment, variables

    assert content(exported(troublesome(), tmp_path / "m.net")) == content(troublesome())


def test_net_names_the_labels_that_others_see_as_codes(tmp_path):
    variables = [Variable(n, ("a", "b"), (), [0.5, 0.5], label=s) for n, s in (("A", "咳"), ("B", "Âge ≥ 5"))]
    (remark,) = export_network(Network(variables), tmp_path / "m.net")
    assert remark.endswith("codes for characters in: 咳.")


def test_a_label_edited_in_another_program_replaces_the_exact_one(tmp_path):
    path = tmp_path / "m.net"
    export_network(Network([Variable("A", ("a", "b"), (), [0.5, 0.5], label="Age 18–40")]), path)
    path.write_text(path.read_text().replace('"Age 18-40"', '"Age 18-50"'))
    assert read_network(path)["A"].label == "Age 18-50"


@pytest.mark.parametrize(
    ("text", "spelt"),
    [
        ("2–6, −3", "2-6, -3"),
        ("≥ 11 ×10⁹/L", ">= 11 x10^9/L"),
        ("5 µg, 5 μg, 10⁻³", "5 ug, 5 ug, 10^-3"),
        ("Fièvre, SpO₂", "Fievre, SpO2"),
        ("1½ 高", "1<U+00BD> <U+9AD8>"),
        ("≮ 5", "<U+226E> 5"),
    ],
)
def test_a_plain_spelling_keeps_the_meaning(text, spelt):
    assert plain(text) == spelt


@pytest.mark.parametrize("extension", EXPORT_KINDS)
def test_pgmpy_reads_the_same_tables(tmp_path, extension):
    from pgmpy.readwrite import BIFReader, NETReader, XDSLReader, XMLBIFReader

    reader = {".xdsl": XDSLReader, ".net": NETReader, ".bif": BIFReader, ".bifxml": XMLBIFReader}[extension]
    ours = exported(troublesome(), path := tmp_path / f"m{extension}")
    model = reader(str(path)).get_model()
    assert len(model.nodes) == len(ours)
    for variable in ours:
        table = model.get_cpds(variable.name)
        axes = [table.variables.index(name) for name in (*variable.parents, variable.name)]
        np.testing.assert_allclose(table.values.transpose(axes), variable.cpt)


@pytest.mark.filterwarnings("ignore:builtin type .* has no __module__:DeprecationWarning")  # from SWIG
@pytest.mark.parametrize("extension", [".net", ".bif", FOR_PYAGRUM])
def test_pyagrum_gives_the_same_posteriors(tmp_path, extension):
    gum = pytest.importorskip("pyagrum")
    for network in troublesome(), workup.open_case("example:pulmonary-embolism").setup.network:
        ours = exported(network, path := tmp_path / f"m{extension}")
        *others, last = ours.parents_first
        theirs = gum.LazyPropagation(gum.loadBN(str(path)))
        theirs.setEvidence({last: 0})
        found = workup.marginals(ours, variables=others, observe={last: ours[last].states[0]}).to_dict()
        for name, posterior in found["posterior"].items():
            assert theirs.posterior(name).tolist() == pytest.approx(list(posterior.values()), abs=1e-6)


def test_xdsl_keeps_genies_order_and_names_the_format_for_pyagrum(tmp_path):
    network = troublesome()
    first, *_ = workup.export(network, tmp_path / "m.xdsl").to_dict()["remarks"]
    assert first.startswith("For pyAgrum, export as XMLBIF (.bifxml)")
    last = re.findall("<probabilities>(.*)</probabilities>", (tmp_path / "m.xdsl").read_text("utf-8"))[-1]
    assert list(map(float, last.split())) == network[NAMES[-1]].cpt.ravel().tolist()
    assert "pyAgrum" not in " ".join(export_network(network, tmp_path / f"m{FOR_PYAGRUM}"))
    assert "pyAgrum" in EXPORT_KINDS[FOR_PYAGRUM]


@pytest.mark.parametrize("extension", [".xdsl", ".net"])
def test_an_influence_diagram_names_the_programs_that_cannot_read_it(tmp_path, extension):
    first, *_ = export_network(read_network(FIXTURES / "garden.net"), tmp_path / f"m{extension}")
    assert first.startswith("pyAgrum, pgmpy and SamIam cannot read")
