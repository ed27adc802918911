"""Notes and laboratory reports as clinicians paste them. A finding is certain only where it is right."""

import random

import numpy as np
import pytest

import workup
from workup.api.arguments import case_from
from workup.entry.finding_lists import read_list
from workup.entry.typed_values import read_value
from workup.launch import main
from workup.model.network import Network, Variable
from workup.model.ranges import OtherUnit, Range, Scale


def variable(name, states=("yes", "no"), **more):
    return Variable(name, states, (), np.ones(len(states)) / len(states), **more)


def measured(name, cut, unit, **more):
    return variable(name, ("low", "high"), ranges=(Range(high=cut), Range(cut)), unit=unit, **more)


LIVER = workup.open_case("example:liver-pbc")
WARD = Network(
    [
        *map(variable, ["Fever", "Cough", "Rash"]),
        *(variable(name, ("positive", "negative")) for name in ("ANA", "HIV")),
        variable("Node", ("benign", "reactive", "malignant")),
        measured("WBC", 12, "10^9/L"),
        measured("Creatinine", 120, "µmol/L", scale=Scale((OtherUnit("mg/dL", 0.01),))),
        measured("BE", -2, "mmol/L"),
        measured("Urine", 500, "mL"),
    ]
)
NONE_OF_THREE = "Fever=no Cough=no Rash=no"


def certain(text, network=WARD):
    """What is ticked, as "Fever=yes WBC=14"."""
    found = [item.finding for item in read_list(network, text) if item.finding and not item.remark]
    return " ".join(
        f"{f.variable}={f.describe(network[f.variable].states) if f.measured is None else f'{f.measured:g}'}"
        for f in found
    )


@pytest.mark.parametrize(
    "text",
    [
        "FHx: mother PBC, diabetes, gallstones",
        "Plan: watch for confusion, ascites",
        "Nil melaena, spider naevi",
        "r/o gallstones, PBC",
        "?ascites, jaundice",
        "History of jaundice, ascites, oedema",
        "Itching, jaundice - both resolved",
        "Her sister is unwell. She has jaundice.",
        "Her sister is unwell.\nShe has jaundice.",
        "Warned of side effects, e.g. nausea, itching.",
        "gallstones or PBC",
        "Family history\ndiabetes\ngallstones",
        "FAMILY HISTORY\n\nDiabetes\n\nObesity",
        "Family history:\n- diabetes\n- gallstones: yes",
        "Family history: positive\nDiabetes: yes",
        "Mother 80\nAMA positive",
        "Mother:\n  age 80\n  Symptoms: itching",
        "Previous admission\nO/E: jaundice\n\nBloods: ALT 400",
        "Plan: counsel on\nsymptoms: itching",
        "PBC: mother\nAMA positive",
        "Cirrhosis complications\nascites: yes",
        "Results from 2019\nALT 400",
        "Transfuse if Hb <70\nplatelets <50",
        "Bloods: AMA, HBsAg",
        "Serology\nAMA\nHBsAg",
        "itching\njaundice\nboth resolved",
        "Diabetes\n(mother)",
        "AMA positive\nin her mother",
        "AMA\nNegative\nHBsAg\nNegative",
        "AMA\nCollected: 12 March\n\nResult: not detected",
        "Itching,Jaundice\nno,no",
        "Relation\tDiabetes\tGallstones\nmother\tyes\tyes",
        "Jaundice ____",
        "( ) jaundice",
        "Bilirubin 2 (3-21)",
    ],
)
def test_nothing_is_ticked_beside_or_under_what_was_not_read(text):
    assert certain(text, LIVER.setup.network) == ""
    with pytest.raises(workup.WorkupError):
        LIVER.observe_text(text)


def test_unread_words_anywhere_in_a_line_or_above_it_leave_nothing_ticked():
    rng = random.Random(0)
    findings = ["fever", "no cough", "rash: yes", "WBC 14", "ANA positive"]
    for _ in range(200):
        unknown = " ".join("".join(rng.choices("qxzjkvw", k=5)) for _ in range(rng.randint(1, 3)))
        parts, separator = rng.sample(findings, 3), rng.choice([", ", "; ", ". ", " and ", "\t"])
        assert certain(separator.join(parts))
        assert not certain(unknown + rng.choice(["\n", ":\n", ":\n\n", ".\n"]) + "\n".join(parts))
        parts.insert(rng.randint(0, 3), unknown)
        assert not certain(separator.join(parts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PC: fever\nFHx: asthma, rash\nO/E: no cough\nPlan: repeat WBC, ANA positive", "Fever=yes Cough=no"),
        ("Family history\nrash\n\nExamination\nfever", "Fever=yes"),
        ("fever\ncough\nPlan: admit, watch for rash", "Fever=yes Cough=yes"),
        ("Fever. Bloods: WBC 14, rash", "Fever=yes WBC=14"),
        ("Sodium 140 mmol/L\neGFR >90\nBP 120/80\nWBC 14\nfever", "WBC=14"),
        ("C reactive protein  80 H  mg/L\nSyphilis: non-reactive\nHIV negative", "HIV=negative"),
        ("ANA pending\nRash:\nFever: yes", "Fever=yes"),
        ("Name: A. Example\n\nTest Result Units Ref range\nWBC 14.2 x10^9/L 3.5-11.0", "WBC=14.2"),
        ("ID\tFever\tCough\tRash\n17\tyes\tno\t", "Fever=yes Cough=no"),
        ("1. Fever\n2. No cough", "Fever=yes Cough=no"),
        ("- Fever\n- No cough", "Fever=yes Cough=no"),
    ],
)
def test_what_unread_text_cannot_change_is_still_ticked(text, expected):
    assert certain(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("denies fever, cough or rash", NONE_OF_THREE),
        ("Pt denies fever, cough, rash.", NONE_OF_THREE),
        ("Negative for fever, cough and rash", NONE_OF_THREE),
        ("No fever, cough, or rash", NONE_OF_THREE),
        ("No fever,\ncough\nor rash", NONE_OF_THREE),
        ("NO FEVER,\n\nCOUGH\nOR RASH", NONE_OF_THREE),
        ("nil fever/cough/rash", NONE_OF_THREE),
        ("Fever: none. Cough: denied. Rash-no.", NONE_OF_THREE),
        ("Denies fever, reports cough", "Fever=no Cough=yes"),
        ("no fever but cough", "Fever=no Cough=yes"),
        ("No fever. Cough.", "Fever=no Cough=yes"),
        ("fever without cough or rash", "Fever=yes Cough=no Rash=no"),
        ("fever, WBC high", "Fever=yes WBC=high"),
        # In the rest, the denial may or may not cover the other names.
        ("fever, cough, rash absent", "Rash=no"),
        ("fever and cough: none", "Cough=no"),
        ("absent fever, cough", "Fever=no"),
        ("no fever and cough", "Fever=no"),
        ("no fever or cough, rash", "Fever=no Cough=no"),
        ("no fever, high WBC", "Fever=no"),
        ("no fever, malignant", "Fever=no"),
        ("Denies fever\ncough\nrash", "Fever=no"),
        ("fever; cough; absent", ""),
    ],
)
def test_a_denial_covers_a_list_or_leaves_it_unticked(text, expected):
    assert certain(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *(
            (f"WBC{rest}", "WBC=14")
            for rest in ("-14", " - 14", "–14", "−14", ":- 14", " 14 x10^9/L", " 14×10⁹/L.")
        ),
        *((f"WBC{rest}", "") for rest in (" -14", ":-14", ".14", " 14 > 9", "\t14\t9", " 14 (9)", " 3.5-11")),
        ("WBC 14.2 10*9/L H [3.5 - 11.0]", "WBC=14.2"),
        ("BE -3 (-2 to +2)", "BE=-3"),
        ("BE-3", ""),
        ("Creatinine 143 µmol/L H (60-110)", "Creatinine=143"),
        ("Creatinine\t143\tH\t60-110\tumol/L", "Creatinine=143"),
        ("Creatinine 143 umol/L Ref: <110", "Creatinine=143"),
        ("Creatinine 143, ref. range 60-110, fever", "Creatinine=143 Fever=yes"),
        ("Creatinine 2 (0.6-1.2 mg/dL)", "Creatinine=200"),
        ("Creatinine (mg/dL): 2", "Creatinine=200"),
        ("Creatinine 2 (0.6-1.2)", ""),
        ("Creatinine 2 H", ""),
        ("Urine 2 L", "Urine=2000"),
        ("Fever.No cough. WBC 14.5. Creatinine 143.", "Fever=yes Cough=no WBC=14.5 Creatinine=143"),
        ("ANA POSITIVE 1:160\nHIV Non-reactive", "ANA=positive HIV=negative"),
        ("ANA Detected\nHIV Not detected (Ref: not detected)", "ANA=positive HIV=negative"),
        ("Test\tRef range\tResult\nANA\tNegative\tPositive\nWBC\t4-11\t14", "ANA=positive WBC=14"),
        ("ANA\tNegative\tPositive", ""),
        ("ANA weakly positive", ""),
        ("ANA: none", ""),
        ("Node: positive", ""),
    ],
)
def test_results_as_laboratories_print_them(text, expected):
    assert certain(text) == expected


def test_a_flag_does_not_override_the_unit_chosen_in_the_window():
    assert read_value(WARD["Creatinine"], "2 H", "mg/dL").finding.measured == 200


@pytest.mark.parametrize(
    ("name", "result", "state"),
    [
        ("alt", "140 H (0-35)", "a199_100"),
        ("alt", "140 [0 - 35]", "a199_100"),
        ("alt", "140 H", "a199_100"),
        ("ama", "POSITIVE 1:160", "present"),
        ("hbsag", "Non-reactive", "absent"),
        ("jaundice", "none", "absent"),
    ],
)
def test_every_way_of_entering_reads_a_result_alike(name, result, state):
    expected = LIVER.observe(name, state).findings[0].likelihood
    for case in (
        LIVER.observe_text(f"{name}: {result}"),
        LIVER.observe_all({name: result}),
        case_from(LIVER, observe=[f"{name}={result}"]),
    ):
        assert case.findings[0].likelihood == expected


def test_the_command_line_names_every_finding_in_doubt(capsys):
    call = ["marginals", "example:liver-pbc", "--variables=PBC", "--findings=itching, nausea, ascites absent"]
    assert main(call) == 2
    said = capsys.readouterr().err
    assert "--meant itching" in said
    assert "--meant nausea" in said
    assert main([*call, "--meant=itching", "--meant=nausea"]) == 0
