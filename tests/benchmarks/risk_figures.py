"""Redoes figures 2(a) and 2(b) of Golovin, Krause and Ray (2010), for docs/methods/ec2-paper.md.

uv run python tests/benchmarks/risk_figures.py
"""

import os
import sys
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

import workup
from workup.charts.chart import PERCENT_TICKS, Chart, spread
from workup.charts.colours import LIGHT
from workup.charts.pictures import save_picture
from workup.gui.app import application

sys.path.insert(0, str(Path(__file__).parents[1]))
from risk_subjects import Subjects, check_against_workup, model_of

IMAGES = Path(__file__).parents[2] / "docs" / "images"
SEED, QUESTIONS, REPORTED, CHECKED_STEPS, Z = 0, 30, (5, 10, 20, 30), 6, 1.96
FIGURES = {"risk-fixed": ("Fixed parameters", 1000), "risk-grid": ("Parameter grid", 500)}
"""As many subjects as in the paper."""
LINES = {
    "effecxtive": ("EffECXtive", LIGHT.series[0], Qt.PenStyle.SolidLine),
    "infogain": ("Information gain", LIGHT.series[1], Qt.PenStyle.DashLine),
    "voi": ("VoI", LIGHT.series[2], Qt.PenStyle.DashDotLine),
    "uncertainty": ("Uncertainty", LIGHT.series[3], Qt.PenStyle.SolidLine),
    "gbs": ("GBS", LIGHT.text, Qt.PenStyle.DotLine),
    "random": ("Random", LIGHT.muted, Qt.PenStyle.DashLine),
}


class AccuracyChart(Chart):
    def __init__(self, title, accuracies):
        self.title, self.accuracies = title, accuracies
        super().__init__(title, colours=LIGHT)

    def draw(self):
        _, height = self.margins(48, 1)
        low, high, counts = 0.13, 1.12, range(QUESTIONS + 1)
        self.frame((-0.6, QUESTIONS + 7), (low, high), [(n, str(n)) for n in counts[::5]], PERCENT_TICKS[1:])
        for level, _ in PERCENT_TICKS[1:]:
            self.line([0, QUESTIONS], [level, level], LIGHT.line)
        self.text(0, 1.07, self.title, LIGHT.text, (0, 0.5), bold=True)
        self.text(QUESTIONS / 2, low, "Questions answered", LIGHT.muted, (0.5, 1))
        ends = [curve[-1] for curve in self.accuracies.values()]
        places = spread(ends, self.line_height * (high - low) / height, low, 1.04)
        for (method, curve), place in zip(self.accuracies.items(), places, strict=True):
            label, colour, style = LINES[method]
            self.line(counts, curve, colour, 5, style)  # in pixels of the picture, not of the screen
            self.text(QUESTIONS + 0.3, place, label, colour, (0, 0.5), bold=True)


def questioned(model, count, method, workups_ties=True):
    """[questions answered, subject]: whether the most probable theory is the true one."""
    subjects = Subjects(model, count, np.random.default_rng(SEED))
    right = [subjects.classified_rightly()]
    for _ in range(QUESTIONS):
        subjects.ask(subjects.next_questions(method, workups_ties))
        right.append(subjects.classified_rightly())
    return np.array(right, dtype=float)


def accuracy(right):
    """With Wilson's interval, which holds near 100%."""
    share, pull = right.mean(), Z**2 / len(right)
    middle = (share + pull / 2) / (1 + pull)
    half = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return f"{100 * share:.1f} ({100 * (middle - half):.1f} to {100 * (middle + half):.1f})"


def difference(paired):
    return f"{100 * paired.mean():+.1f} ± {100 * Z * paired.std(ddof=1) / np.sqrt(len(paired)):.1f}"


def print_row(label, cells):
    print(f"| {label} | {' | '.join(cells)} |", flush=True)


def main():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = application()
    for key, (name, count) in FIGURES.items():
        case = workup.open_case(f"example:{key}")
        check_against_workup(case, CHECKED_STEPS)
        model = model_of(case)
        right = {method: questioned(model, count, method) for method in LINES}
        rows = {LINES[method][0]: own for method, own in right.items()}
        rows["VoI, ties at random"] = questioned(model, count, "voi", workups_ties=False)
        print(f"\n{key}\n")
        print_row("Method", [f"{n} questions" for n in REPORTED])
        print("|---" * (len(REPORTED) + 1) + "|")
        for label, own in rows.items():
            print_row(label, [accuracy(own[n]) for n in REPORTED])
        lead = right["effecxtive"] - right["infogain"]
        print_row("EffECXtive less information gain", [difference(lead[n]) for n in REPORTED])
        title = f"{name}: share of {count:,} simulated subjects whose theory is found"
        chart = AccuracyChart(title, {method: own.mean(axis=1) for method, own in right.items()})
        chart.resize(640, 380)
        chart.show()
        app.processEvents()
        save_picture(chart, IMAGES / f"{key}.png")


if __name__ == "__main__":
    main()
