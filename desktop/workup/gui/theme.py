"""The window's look. It follows the system's light or dark palette, unless the user picks one."""

from dataclasses import asdict
from pathlib import Path
from string import Template

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

import workup_resources
from workup.charts.colours import DARK, LIGHT, Colours, current_colours
from workup.charts.typesetting import choose_font

APPEARANCES = {"system": None, "light": LIGHT, "dark": DARK}
_FOLDER = Path(workup_resources.__file__).parent / "theme"


def prepare(app: QApplication) -> None:
    app.setStyle("Fusion")
    choose_font(app)


def set_appearance(name: str) -> None:
    colours = APPEARANCES[name]
    QApplication.setPalette(_palette(colours) if colours else QPalette())


def style_sheet() -> str:
    size = QApplication.font().pointSizeF()
    sizes = {
        "small": 0.86,
        "caption": 0.93,
        "normal": 1,
        "large": 1.42,
        "heading": 1.15,
        "headline": 1.75,
        "figure": 2.4,
    }
    values = asdict(current_colours()) | {name: f"{size * scale:.1f}pt" for name, scale in sizes.items()}
    sheet = Template((_FOLDER / "window.qss").read_text("utf-8")).substitute(
        values, folder=_FOLDER.as_posix()
    )
    tones = {tone: colour for tone, colour in current_colours().tones.items() if tone != "muted"}
    return sheet + "".join(
        f'QLabel[tone="{tone}"] {{ color: {colour}; }}\n' for tone, colour in tones.items()
    )


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.card), QColor(colours.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.card),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), colours.text),
        ((role.Highlight, role.Accent, role.Link), colours.accent),
        ((role.HighlightedText,), colours.on_accent),
        ((role.PlaceholderText,), colours.muted),
        ((role.AlternateBase,), colours.tint),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(colours.muted))
    return palette
