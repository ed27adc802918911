import json
from dataclasses import replace
from pathlib import Path

import pytest

import workup
from workup.formats import pathway_file
from workup.launch import main
from workup.model.pathway import Pathway

CASE = "example:slides-selection"
FIXTURES = Path(__file__).parents[1] / "fixtures"


def node(test, negative=None, positive=None):
    more = {"unclear": {}} if test == "S2" else {}
    return {"test": test, "results": {"negative": negative or {}, "positive": positive or {}, **more}}


@pytest.fixture
def saved(tmp_path):
    def save(tree, name="own.json"):
        text = tree if isinstance(tree, str) else json.dumps(tree)
        (tmp_path / name).write_text(f'{{"workup_pathway": 1, "tree": {text}}}')
        return str(tmp_path / name)

    return save


def test_the_written_plan_costs_what_the_plan_does_and_a_replaced_file_is_kept(saved, capsys):
    path = saved({}, "plan.json")
    assert main(["pathway", CASE, "--output", path, "--json"]) == 0
    assert pathway_file.read_pathway(json.loads(capsys.readouterr().out)["kept"]) == Pathway()
    frame = workup.simulate(CASE, "plan", pathway=path).to_frame()
    assert frame["cost_per_1000"].to_dict() == pytest.approx({path: 1500, "plan": 1500})
    assert frame["uses_S2_per_1000"].tolist() == pytest.approx([500, 500])


def test_it_goes_on_from_the_results_that_the_case_has(saved):
    path = saved(node("S1", positive=node("S2")))
    for result, cost in (("negative", 0), ("positive", 1)):
        assert workup.simulate(CASE, pathway=path, observe={"S1": result}).policies[
            "own"
        ].cost.value == pytest.approx(cost)


def test_a_past_case_without_a_result_ends_there_and_that_is_said(saved, tmp_path, capsys):
    (table := tmp_path / "past.csv").write_text("S1,S2,D\npositive,,present\npositive,positive,absent\n")
    path = saved(node("S1", positive=node("S2")))
    assert main(["simulate", CASE, "--pathway", path, "--table", str(table)]) == 0
    assert "50% of cases lack the result of a test that “own” asks for" in capsys.readouterr().out
    assert workup.simulate(CASE, pathway=path, table=table).policies["own"].uses == {"S1": 1, "S2": 1}


def chain(depth):
    return '{"test": "S1", "results": {"positive": ' * depth + "{}" + "}}" * depth


@pytest.mark.parametrize(
    ("tree", "options", "said"),
    [
        (node("S1", node("S3")), [], "After S1=negative: “S3” is not a test"),
        ({"test": "S1", "results": {"maybe": {}}}, [], "maybe"),
        (node("S1", {"decision": "Shrug"}), [], "After S1=negative: “Shrug” is not a decision"),
        (
            node("S1", {"test": "S2", "results": {"positive": {}}}),
            [],
            "S1=negative: The branch for S2=unclear",
        ),
        (node("S1", node("S2", node("S1"))), [], "After S1=negative, S2=negative: S1 is done twice"),
        (node("S1", node("S2")), ["--observe", "S2=positive"], "After S1=negative: S2 already has a result"),
        (node("S1"), ["--over", "S2"], "At the start: S1 is not available"),
        (node("S1", node("S2") | {"decision": "x"}), [], "After S1=negative: A node has either"),
        (node("S1", {"Decision": "x"}), [], "Unknown key `Decision`"),
        (node("S1", "treat"), [], "After S1=negative: A node holds"),
        ('{"test": "S1", "results": {"negative": {}, "negative": {}}}', [], "“negative” is given twice"),
        pytest.param(chain(101), [], "too deep", id="deep"),
        pytest.param(chain(50_000), [], "too deep", id="deeper than the parser goes"),
        ("{", [], "not JSON"),
    ],
)
def test_a_bad_file_is_refused_naming_the_place(saved, capsys, tree, options, said):
    assert main(["simulate", CASE, "--pathway", saved(tree), *options]) == 2
    assert said in (message := capsys.readouterr().err)
    assert "own.json" in message


def test_a_test_comes_only_after_what_it_needs(saved):
    case = workup.open_case(CASE)
    first, second = case.setup.tests
    needing = replace(second, needs=(("S1", ("positive",)),))
    case = case.with_setup(replace(case.setup, tests=(first, needing)))
    assert workup.simulate(case, pathway=saved(node("S1", None, node("S2")))).policies[
        "own"
    ].cost.value == pytest.approx(1.5)
    with pytest.raises(workup.WorkupError, match="After S1=negative: S2 needs S1=positive"):
        workup.simulate(case, pathway=saved(node("S1", node("S2"))))


def test_too_many_nodes_are_refused(saved, monkeypatch):
    monkeypatch.setattr(pathway_file, "MOST_NODES", 4)
    with pytest.raises(workup.TooLarge, match="4 nodes"):
        pathway_file.read_pathway(saved(node("S1", node("S2"))))


def test_the_first_format_opens_whole():
    """The fixture is never written again."""
    pathway = pathway_file.read_pathway(FIXTURES / "format-1.pathway.json")
    assert [(node.test, node.decision, node.unfinished) for _, node in pathway.walk()] == [
        ("leaf colour", None, False),
        (None, "Leave", False),
        ("spores", None, False),
        (None, None, True),
        (None, None, False),
        (None, "Treat", False),
    ]


@pytest.mark.parametrize(
    ("decision", "action", "missed", "false_alarms"),
    [
        ({"rule": "most-probable"}, "positive", 0, 1),
        (
            {
                "rule": "loss",
                "loss": {"a": {"negative": 0, "positive": 9}, "b": {"negative": 1, "positive": 0}},
            },
            "a",
            1,
            0,
        ),
        (
            {
                "rule": "loss",
                "loss": {"a": {"negative": 0, "positive": 1}, "b": {"negative": 9, "positive": 0}},
            },
            "a",
            0,
            1,
        ),
    ],
)
def test_the_graver_or_else_the_rarer_state_is_the_one_missed(saved, decision, action, missed, false_alarms):
    variable = workup.Variable("D", ("negative", "positive"), (), [0.8, 0.2])
    case = workup.new_case(workup.Network([variable]), decision={"target": "D", **decision}, tests={})
    figures = workup.simulate(case, pathway=saved({"decision": action})).to_dict()["policies"]["own"][
        "per_1000"
    ]
    wrong = 800 if action == "positive" else 200
    assert (figures["missed"], figures["false_alarms"]) == pytest.approx(
        (wrong * missed, wrong * false_alarms)
    )


def test_a_total_is_worded_in_the_unit_of_cost(saved):
    case = workup.open_case(CASE)
    case = case.with_setup(
        replace(case.setup, stop=replace(case.setup.stop, rule="value", loss_per_cost=0.01))
    )
    # Half have the condition, and a miss has a loss of 0.2, so costs 20. After S1, 10% are missed, and 10%
    # are false alarms at 80.
    paths = [saved({}, "none.json"), saved(node("S1"), "one.json")]
    lead, _, table, *_ = workup.simulate(case, pathway=paths).summary()
    assert lead.startswith("one misses fewest: 100 per 1,000 cases, against 500 for none.")
    assert "none has the lowest total: 10,000 per 1,000 cases, against 11,000 for the next best." in lead
    assert table.rows == [
        ["none", "500", "0", "125", "0", "10,000"],
        ["one", "100", "100", "125", "1,000", "11,000"],
    ]
