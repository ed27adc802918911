import pytest

import workup
from workup.casework.case import Case
from workup.formats.networks import read_network
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup

FILES = {
    ".bif": 'network n { property "For teaching"; } variable A { type discrete [2] { a, b }; }'
    "probability (A) { table 0.5, 0.5; }",
    ".net": 'net { HR_Desc = "For teaching"; } node A { states = ("a" "b"); }'
    "potential (A) { data = (0.5 0.5); }",
    ".dne": 'bnet n { comment = "For teaching"; node A { states = (a, b); probs = (0.5, 0.5); }; };',
    ".xdsl": '<smile><nodes><cpt id="A"><state id="a"/><state id="b"/>'
    "<probabilities>0.5 0.5</probabilities></cpt>"
    "</nodes><extensions><genie><comment>For teaching</comment></genie></extensions></smile>",
    ".xml": "<BIF><NETWORK><PROPERTY>For teaching</PROPERTY><VARIABLE><NAME>A</NAME><OUTCOME>a</OUTCOME>"
    "<OUTCOME>b</OUTCOME></VARIABLE>"
    "<DEFINITION><FOR>A</FOR><TABLE>0.5 0.5</TABLE></DEFINITION></NETWORK></BIF>",
    ".pgmx": '<ProbModelXML><ProbNet type="BayesianNetwork"><Comment>For teaching</Comment><Variables>'
    '<Variable name="A"><States><State name="a"/><State name="b"/></States></Variable></Variables>'
    "<Potentials>"
    '<Potential type="Uniform"><Variables><Variable name="A"/></Variables></Potential></Potentials></ProbNet>'
    "</ProbModelXML>",
}


@pytest.mark.parametrize("extension", FILES)
def test_a_comment_on_the_whole_network_is_read_and_saved_with_the_case(tmp_path, extension):
    (path := tmp_path / f"one{extension}").write_text(FILES[extension])
    workup.save_case(Case(Setup(read_network(path), MostProbableRule("A"), ())), tmp_path / "case.workup")
    assert workup.open_case(tmp_path / "case.workup").setup.network.comment == "For teaching"
