import re
from dataclasses import replace

import msgspec
import pytest

from workup.formats.examples import examples
from workup.formats.files import UnwritableFile
from workup.formats.setup_file import read_setup, replace_setup
from workup.formats.setup_specs import parse_spec, setup_from_spec, spec_from_setup
from workup.model.conditions import Condition
from workup.model.errors import InvalidNetwork, InvalidSetup
from workup.model.roles import Test
from workup.model.rules import ThresholdRule
from workup.model.setup import StopRules

DECISION = """rule = "threshold"
target = "lung"
states = ["yes"]
thresholds = [0.5]
actions = ["Wait", "Refer"]"""
SETUP = f"""network = "pgmpy:asia"
[decision]
{DECISION}
[stop]
budget = 40
[differential]
tub = ["yes"]
[shared_costs]
Visit = 5
[tests]
xray = {{ cost = 20, shares = "Visit", label = "Radiographie réglée", states = {{ yes = "Abnormal" }} }}
smoke = {{ ask_first = true, group = "History", question = "Do you smoke?" }}
dysp = {{}}
[variables]
lung = {{ label = "Lung cancer", short = "Cancer" }}
"""


@pytest.fixture
def saved(tmp_path):
    def save(text=SETUP, encoding="utf-8"):
        path = tmp_path / "chest-clinic_two.toml"
        path.write_bytes(text.encode(encoding))
        return path

    return save


def test_every_section_reaches_the_setup(saved):
    setup = read_setup(saved())
    assert (setup.title, setup.network_source) == ("Chest clinic two", "pgmpy:asia")
    assert setup.rule == ThresholdRule(Condition("lung", ("yes",)), (0.5,), ("Wait", "Refer"))
    assert setup.stop == StopRules(sdp=0.95, budget=40)
    assert setup.differential == (Condition("tub", ("yes",)),)
    assert setup.tests == (
        Test("xray", 20, shares="Visit"),
        Test("smoke", group="History", ask_first=True, question="Do you smoke?"),
        Test("dysp"),
    )
    xray, lung = setup.network["xray"], setup.network["lung"]
    assert (xray.short_label, xray.state_labels) == ("Radiographie réglée", ("Abnormal", "No"))
    assert (lung.label, lung.short_label) == ("Lung cancer", "Cancer")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows(saved, encoding):
    setup = read_setup(saved(SETUP.replace("\n", "\r\n"), encoding))
    assert setup.network["xray"].label == "Radiographie réglée"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[decision]", 'titel = "x"\n[decision]', "`titel` at the top level. Did you mean “title”?"),
        ("cost = 20", "price = 20", "Unknown key `price` in [tests.xray]"),
        ('short = "Cancer"', "cost = 1", "Unknown key `cost` in [variables.lung]"),
        ("cost = 20", 'cost = "20"', '`cost` in [tests.xray] must be a number, and is "20"'),
        ("cost = 20", "cost = -1", "The cost of xray must be"),
        ("dysp = {}", "dysp = 3", "`dysp` in [tests] must be a table"),
        ("dysp = {}", "dysq = {}", "In [tests]: The network has no variable “dysq”"),
        ('yes = "Abnormal"', 'bad = "Abnormal"', "xray has no state “bad”. Its states are: yes, no"),
        ('yes = "Abnormal"', 'yes = "No"', "Two states of xray have the label “No”"),
        ("lung = {", "smoke = {", "smoke is a test"),
        ("Visit = 5", "Trip = 5", "xray shares the cost “Visit”"),
        ("[0.5]", "0.5", "`thresholds` in [decision] must be a list of numbers"),
        ("[0.5]", "[50]", "In [decision]: `thresholds` lie between 0 and 1"),
        ("[0.5]", "[0.5]\nfloor = 0.1", "`floor` in [decision] belongs to the rule “most-probable”"),
        ("thresholds = [0.5]", "", "`thresholds` is missing in [decision]"),
        ('"threshold"', '"best"', "cannot be “best”. It takes one of: threshold, most-probable, loss"),
        ('rule = "threshold"', "", "`rule` in [decision] is missing"),
        (DECISION, 'rule = "most-probable"', "exactly one of `target` and `faults`"),
        (DECISION, 'rule = "most-probable"\ntarget = "tub"\nfloor = 0.1', "`floor` goes with `faults`"),
        (DECISION, 'rule = "most-probable"\nfaults = { tub = "yes" }', "`tub` in [decision.faults] must be"),
        ('tub = ["yes"]', 'tub = ["maybe"]', "In [differential]: tub has no state “maybe”"),
        ("budget = 40", "budget = 40,5", "line 9"),
        ("pgmpy:asia", r"models\network.bif", "Write / between folders"),
    ],
)
def test_errors_name_the_file_the_place_and_the_cause(saved, old, new, cause):
    with pytest.raises(InvalidSetup, match=rf"clinic_two\.toml: .*{re.escape(cause)}"):
        read_setup(saved(SETUP.replace(old, new)))


def test_missing_files_are_named(saved, tmp_path):
    with pytest.raises(InvalidSetup, match=r"gone\.toml: There is no such file"):
        read_setup(tmp_path / "gone.toml")
    with pytest.raises(InvalidNetwork, match=r"two\.toml: .*gone\.bif: There is no such file"):
        read_setup(saved(SETUP.replace("pgmpy:asia", "gone.bif")))


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.key)
@pytest.mark.usefixtures("few_lotteries")
def test_a_setup_survives_a_file_and_being_embedded(tmp_path, example):
    setup = example.open().setup
    replace_setup(setup, tmp_path / "copy.toml")
    copy = read_setup(tmp_path / "copy.toml")
    embedded = parse_spec(msgspec.json.decode(msgspec.json.encode(spec_from_setup(setup))))
    for other in (copy, setup_from_spec(embedded, setup.network, setup.network_source)):
        assert (other.rule, other.tests, other.stop) == (setup.rule, setup.tests, setup.stop)
        assert other.losses.actions == setup.losses.actions
        assert spec_from_setup(other) == spec_from_setup(replace(setup, network_source=other.network_source))
    assert copy.network_source == (setup.network_source or str(tmp_path / "copy.network.json"))


def test_a_written_setup_names_its_network_relative_to_itself(saved, tmp_path):
    (tmp_path / "setups").mkdir()
    path = tmp_path / "setups" / "mine.toml"
    replace_setup(replace(read_setup(saved()), network_source=str(tmp_path / "chest.bif")), path)
    assert 'network = "../chest.bif"' in path.read_text("utf-8")
    assert list(path.parent.iterdir()) == [path]


def test_a_failed_write_keeps_the_old_file(saved, tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    path = saved()
    setup = read_setup(path)
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(UnwritableFile, match="No space left"):
        replace_setup(setup, path)
    assert path.read_text("utf-8") == SETUP
    assert list(tmp_path.iterdir()) == [path]


def test_a_network_from_no_file_is_written_beside_its_setup(saved, tmp_path):
    setup = replace(read_setup(saved()), network_source="")
    replace_setup(setup, tmp_path / "made.toml")
    again = read_setup(tmp_path / "made.toml")
    assert again.network_source == str(tmp_path / "made.network.json")
    assert [v.cpt.tolist() for v in again.network] == [v.cpt.tolist() for v in setup.network]


def test_a_name_with_a_space_and_no_quotes_is_explained(tmp_path):
    (path := tmp_path / "setup.toml").write_text("[shared_costs]\nOpen the case = 25\n")
    with pytest.raises(InvalidSetup, match=r"line 2.*needs quotes"):
        read_setup(path)
