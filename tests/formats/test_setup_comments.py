"""Rewriting a setup changes only what has changed, and keeps every comment."""

import random
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import workup
import workup_resources
from workup.formats.setup_file import read_setup, replace_setup
from workup.formats.setup_specs import spec_from_setup
from workup.model.roles import Test

EXAMPLES = Path(workup_resources.__file__).parent / "examples"
SETUP = """\
# Agreed at the clinic's meeting.
network = 'pgmpy:asia'   # the classic one
caveats = [
  # from the audit
  "One #1",  # check
  "Two",
]
stop.sdp = 0.90  # not the default

# What we decide
[decision]
thresholds = [ 0.20 ]  # 1 in 5
rule = "threshold"
target = "lung"
states = ["yes"]
actions = ["Wait", "Refer"]

[tests]
# cheap ones
smoke = { cost = 1, label = "Smoke" }  # ask
asia  = { cost = 2 }  # passport

[[must_not_miss]]  # always
variable = "tub"
states = ["yes"]
level = 0.05

# Imaging
[tests.xray]  # the tariff
cost = 40.0  # of last year
needs.smoke = ["yes"]  # local rule

# Labels
[variables.lung.states]
yes = "Cancer"  # plain words

[sample_sizes]
xray = 200  # the study
# The end
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "my-clinic.toml").write_text(SETUP, "utf-8")
    return path


def changed(path):
    """The lines that went, and those that came."""
    before, after = SETUP.splitlines(), path.read_text("utf-8").splitlines()
    return [line for line in before if line not in after], [line for line in after if line not in before]


@pytest.mark.parametrize("name", [one.name for one in sorted(EXAMPLES.glob("*.toml"))])
def test_an_unchanged_setup_stays_byte_for_byte(tmp_path, name):
    path = shutil.copytree(EXAMPLES, tmp_path / "examples") / name
    assert replace_setup(read_setup(path), path) is None
    assert path.read_bytes() == (EXAMPLES / name).read_bytes()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_validate_only_adds_its_record(path, newline):
    path.write_text(SETUP, "utf-8", newline=newline)
    (table := path.with_name("cases.csv")).write_text("smoke,xray,lung\nyes,yes,yes\nno,no,no\n")
    workup.validate(path, table, keep=True)
    text = path.read_bytes().decode()
    start, end = text.index(f"{newline}[validation]"), text.index("# The end")
    assert text[:start] + text[end:] == SETUP.replace("\n", newline)
    assert read_setup(path).validation.cases == 2


@pytest.mark.parametrize("output", ["my-clinic.toml", "other/my-clinic.toml"])
def test_edit_renames_in_place(path, output):
    (output := path.parent / output).parent.mkdir(exist_ok=True)
    workup.edit(path, rename={"smoke": "pipe", "xray": "film", "lung": "tumour"}, output=output)
    expected = SETUP.replace("'pgmpy:asia'", '"my-clinic.network.json"').replace(', label = "Smoke"', "")
    for old, new in ("smoke", "pipe"), ("xray", "film"), ("lung", "tumour"):
        expected = expected.replace(old, new)
    assert output.read_text("utf-8").replace(', label = "Smoke"', "") == expected


def test_values_change_beside_their_comments(path):
    setup = read_setup(path)
    smoke, _, xray = setup.tests
    tests = (replace(smoke, cost=3), Test("bronc", 7), replace(xray, cost=45.5, harm=2), Test("dysp", 5))
    replace_setup(replace(setup, tests=tests, caveats=("One #1", "Three")), path)
    assert read_setup(path).tests == tests
    assert changed(path) == (
        [
            '  "Two",',
            'smoke = { cost = 1, label = "Smoke" }  # ask',
            "asia  = { cost = 2 }  # passport",
            "cost = 40.0  # of last year",
        ],
        [
            '  "Three",',
            'smoke = { cost = 3, label = "Smoke" }  # ask',
            "bronc = { cost = 7 }",
            "# asia  = { cost = 2 }  # passport",
            "cost = 45.5  # of last year",
            "harm = 2",
            "[tests.dysp]",
            "cost = 5",
        ],
    )


@pytest.mark.parametrize("seed", range(40))
def test_any_changes_are_saved_with_every_comment(path, seed):
    draw = random.Random(seed)
    for step in range(3):
        edit = workup.edit(path)
        if draw.random() < 0.5:
            edit = edit.rename(draw.choice(edit.setup.network.visible).name, f'a "{step}" #.b')
        setup = edit.setup
        tests = [replace(test, cost=draw.choice([1, test.cost, 9]), needs=()) for test in setup.tests]
        tests += [Test(one.name) for one in setup.network if one.name not in setup.tests_by_name][-1:]
        tests = draw.sample(tests, len(tests) - 1) if draw.random() < 0.3 else tests[draw.randrange(2) :]
        setup = replace(
            setup,
            tests=tuple(tests),
            caveats=tuple(draw.sample(["One #1", "Two", "Three\n\x1b"], draw.randrange(4))),
            must_not_miss=setup.must_not_miss[: draw.randrange(2)],
            stop=replace(setup.stop, sdp=draw.choice([0.95, 0.8]), budget=draw.choice([None, 50])),
        )
        replace_setup(setup, path)
        read = read_setup(path)
        assert (read.tests, spec_from_setup(replace(read, network_source=setup.network_source))) == (
            setup.tests,
            spec_from_setup(setup),
        )
        text = path.read_text("utf-8")
        assert all(line[line.index("# ") :] in text for line in SETUP.splitlines() if "# " in line)


def test_another_model_does_not_inherit_comments(path):
    kept = replace_setup(replace(workup.open_case("example:chest-pain").setup, network_source=""), path)
    assert ("# " in path.read_text("utf-8"), kept.read_text("utf-8")) == (False, SETUP)


def test_opening_a_setup_does_not_load_tomlkit(path):
    code = "import sys, workup; workup.open_case(sys.argv[1]); sys.exit('tomlkit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, path], check=False).returncode == 0
