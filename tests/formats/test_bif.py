import random
import re

import numpy as np
import pytest

from workup.formats.readers.bif import read_bif
from workup.model.errors import InvalidNetwork, TooLarge, WorkupError

HEAD = """network garden { }
variable Soil { type discrete [ 2 ] { clay, sand }; }
variable Sun { type discrete [ 3 ] { low, mid, high }; }
variable Bloom { type discrete [ 2 ] { yes, no }; }
probability ( Soil ) { table 0.3, 0.7; }
probability ( Sun ) { table 0.2, 0.5, 0.3; }
"""
ROWS = """probability ( Bloom | Soil, Sun ) {
  (sand, high) 0.6, 0.4;
  (clay, low) 0.1, 0.9;
  (sand, low) 0.4, 0.6;
  (clay, high) 0.3, 0.7;
  (clay, mid) 0.2, 0.8;
  (sand, mid) 0.5, 0.5;
}"""
GARDEN = HEAD + ROWS
BLOOMS = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6]]


def read(text):
    return read_bif(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(GARDEN, id="rows in any order"),
        pytest.param(ROWS + HEAD, id="tables before variables"),
        pytest.param(GARDEN.replace(",", " "), id="no commas"),
        pytest.param(GARDEN.replace("[ 2 ]", "[2]"), id="tight brackets"),
        pytest.param(GARDEN.replace("0.1, 0.9", "1E-1, /* ; } */ // (\n .9"), id="comments among numbers"),
        pytest.param(GARDEN.replace("(clay, low)", "(clay, /* , */ low)"), id="comment among labels"),
        pytest.param(GARDEN.replace("(sand, high)", "default"), id="default first"),
        pytest.param(GARDEN.replace("(sand, mid)", "default"), id="default last"),
        pytest.param(
            HEAD + 'probability ( "Bloom" "Soil" "Sun" ) { table .1 .2 .3 .4 .5 .6 .9 .8 .7 .6 .5 .4 ; }',
            id="JavaBayes table",
        ),
        pytest.param(
            GARDEN.replace("{ type", '{ property observable\n property note = "a;\n}";\n type'),
            id="properties, one without its semicolon",
        ),
    ],
)
def test_dialects_give_the_same_table(text):
    bloom = read(text)["Bloom"]
    assert bloom.parents == ("Soil", "Sun")
    np.testing.assert_allclose(bloom.cpt[..., 0], BLOOMS)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (">=7.5+", ">=7.5+"),
        ("mg/dl", "mg/dl"),
        ("[0_5]", "[0_5]"),
        ("table", "table"),
        ("heavy clay", "heavy clay"),
        ('"(0,5]; // x"', "(0,5]; // x"),
        (r'"5\" pot"', '5" pot'),
    ],
)
def test_state_names_are_kept_verbatim(written, name):
    network = read(GARDEN.replace("clay", written))
    assert network["Soil"].states == (name, "sand")
    np.testing.assert_allclose(network["Bloom"].cpt[..., 0], BLOOMS)


def test_bare_variable_names_may_hold_blanks():
    network = read(GARDEN.replace("Soil", "Top soil").replace("Bloom", "In bloom"))
    assert network["In bloom"].parents == ("Top soil", "Sun")


@pytest.mark.parametrize("written", ['"position = (12, -3.5)" ', "position = (12, -3.5)"])
def test_positions_are_kept(written):
    network = read(GARDEN.replace("sand };", f"sand }}; property {written};"))
    assert (network["Soil"].position, network["Sun"].position) == ((12, -3.5), None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(encoding, newline):
    text = "// a comment\n" + GARDEN.replace("clay", "argilière")
    assert read_bif(text.replace("\n", newline).encode(encoding))["Soil"].states[0] == "argilière"


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("0.4, 0.6", "0.4, 0.5, 0.1", 10, "Bloom needs 2 numbers and has 3"),
        ("0.4, 0.6", "0,4, 0,6", 10, "Bloom needs 2 numbers and has 4"),
        ("0.4, 0.6", "0.4,\n0.6.1", 11, "“0.6.1”"),
        ("0.4, 0.6", "0.4, nan", 10, "“nan”"),
        ("0.4, 0.6;", "0.4, 0.6", 11, "Expected a number or “;”"),
        ("0.4, 0.6", "0.4, 0.4", 7, "Soil = sand, Sun = low in the table of Bloom adds up to 0.8"),
        ("0.3, 0.7; }", "-0.3, 1.3; }", 5, "Soil holds a negative number"),
        ("(sand, low)", "(sand, dim)", 10, "“dim”, but the states of Sun are: low, mid, high"),
        ("(sand, low)", "(sand)", 10, "one state per parent"),
        ("(sand, low)", "(clay, low)", 10, "second row for (clay, low)"),
        ("(sand, low) 0.4, 0.6;", "", 7, "no row for Soil = sand, Sun = low"),
        ("(sand, low) 0.4, 0.6;", "property function max;", 7, "“function max”, which is not supported"),
        ("(sand, low)", "table", 7, "both a “table” and rows"),
        ("Soil, Sun )", "Soil, sun )", 7, "No variable “sun” is defined. Did you mean “Sun”?"),
        ("Soil, Sun )", "Soil, Bloom )", 7, "names Bloom twice"),
        ("probability ( Sun )", "probability ( Soil )", 6, "Soil has a second probability block"),
        ("probability ( Sun )", "//", 3, "Sun has no probability block"),
        ("variable Sun", "variable Soil", 3, "Soil is defined twice"),
        ("[ 3 ]", "[ 4 ]", 3, "Sun declares 4 states and lists 3"),
        ("discrete [ 3 ]", "continuous", 3, "No other type is supported"),
        ("variable Sun", 'variable "Sun', 3, "quotation that starts here is never closed"),
        ("variable Sun", "/* variable Sun", 3, "comment that starts here is never closed"),
        ("0.5;\n}", "0.5;\n", 14, "the file ends"),
    ],
)
def test_errors_give_line_and_cause(old, new, line, cause):
    with pytest.raises(InvalidNetwork, match=f"^Line {line}: .*{re.escape(cause)}"):
        read(GARDEN.replace(old, new))


def test_a_cycle_is_named():
    with pytest.raises(InvalidNetwork, match=r"cycle: .*Bloom"):
        read(GARDEN.replace("( Soil ) { table", "( Soil | Bloom ) { default"))


@pytest.mark.parametrize(("count", "states", "cause"), [(40, "a, b", "entries"), (70, "a", "parents")])
def test_a_huge_table_is_refused_before_it_is_made(count, states, cause):
    names = [f"v{i}" for i in range(count)]
    text = "".join(f"variable {name} {{ type discrete {{ {states} }}; }}" for name in names)
    with pytest.raises(TooLarge, match=f"v0 .*{cause}"):
        read(f"{text} probability ( {' '.join(names)} ) {{ default 0.5 0.5; }}")


def test_a_damaged_file_is_read_or_refused_but_never_crashes():
    rng = random.Random(0)
    for _ in range(500):
        cut = rng.randrange(len(GARDEN))
        text = GARDEN[:cut] + rng.choice(["", *'{}(),;|"/*[]e-\\ ']) + GARDEN[cut + rng.randrange(12) :]
        try:
            read(text)
        except WorkupError:
            continue


def one_parent(rows):
    return f"{HEAD}probability ( Bloom | Soil ) {{ {rows} }}"


@pytest.mark.parametrize(
    "rows",
    [
        "(clay) 0.1, 0.9; (sand) 0.4, 0.6;",
        "( clay ) .1 .9;\n(sand) 4e-1,0.6;",
        "(sand) 0.4, 0.6; (clay) 0.1, 0.9;",
        "(clay) 0.1, 0.9; // loam\n (sand) 0.4, 0.6;",
        "(clay) 0.1, 0.9; default 0.4, 0.6;",
    ],
)
def test_the_rows_of_one_parent(rows):
    assert read(one_parent(rows))["Bloom"].cpt.tolist() == [[0.1, 0.9], [0.4, 0.6]]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("(clay) 0.1; (sand) 0.9, 0.4, 0.6;", "needs 2 numbers and has 1"),
        ("(clay) 0.1, 0.9; (sand) 0.4.1, 0.6;", "0.4.1"),
        ("(clay) 0.1, 0.9; (sand) 0.4, 0.6; /**/ (sand) 0.4, 0.6;", "second row"),
        ("(clay) 0.1, 0.9; (sand) 0.4, 0.6; table 0.1 0.4 0.9 0.6;", "both"),
    ],
)
def test_faults_in_the_rows_of_one_parent(rows, cause):
    with pytest.raises(InvalidNetwork, match=f"Line 7.*{cause}"):
        read(one_parent(rows))
