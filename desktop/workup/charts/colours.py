"""The colours of the window and its plots, in light and dark. Paper is light."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtGui import QGuiApplication

from workup.model.setup import Setup
from workup.wording.tones import CHOICE_TONES, action_tone

_TINT = 0.12


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    border: str
    line: str
    """Grid lines and row separators."""
    text: str
    muted: str
    faint: str
    """Disabled controls."""
    accent: str
    on_accent: str
    tint: str
    """A pale shade of the accent, for highlighted rows."""
    warning: str
    warning_tint: str
    good: str
    low: str
    """The action for a low probability, such as ruling out. A middle zone is `muted`."""
    high: str
    """The action for a high probability, such as treating. It must not look like `warning`."""
    choices: tuple[str, ...]
    """For actions that have no order."""
    series: tuple[str, ...]
    """For curves that stand for no action, such as strategies."""

    @cached_property
    def tones(self) -> dict[str, str]:
        """The colours that text and bars can take, by name."""
        named = {name: getattr(self, name) for name in ("text", "muted", "accent", "good", "warning")}
        zones = {"low": self.low, "middle": self.muted, "high": self.high}
        return named | zones | dict(zip(CHOICE_TONES, self.choices, strict=True))

    def action(self, setup: Setup, action: str) -> str:
        """The one colour that the action has in every view, plot and report."""
        return self.tones[action_tone(setup, action)]

    def action_tint(self, setup: Setup, action: str) -> str:
        """A pale shade of its colour, as a background."""
        pairs = zip(*(bytes.fromhex(one[1:]) for one in (self.action(setup, action), self.card)), strict=True)
        return "#" + bytes(round(_TINT * own + (1 - _TINT) * card) for own, card in pairs).hex()


LIGHT = Colours(
    window="#f1f2f4",
    card="#ffffff",
    border="#d3d8df",
    line="#e6e8ec",
    text="#1d2635",
    muted="#636c7a",
    faint="#a3aab5",
    accent="#2161a8",
    on_accent="#ffffff",
    tint="#eef3f9",
    warning="#b81f45",
    warning_tint="#fdf1f3",
    good="#1a7548",
    low="#2161a8",
    high="#a85200",
    choices=("#7a44b0", "#08737f", "#6c6a00", "#a52f96", "#2b7530", "#4550c8", "#80552b", "#3f6076"),
    series=("#2161a8", "#b04e0a", "#1a7548", "#8448a8"),
)
DARK = Colours(
    window="#14171c",
    card="#1e232b",
    border="#3c4451",
    line="#2d343f",
    text="#e7eaef",
    muted="#9ca6b5",
    faint="#5d6675",
    accent="#72adf0",
    on_accent="#101722",
    tint="#252f3e",
    warning="#f78ba3",
    warning_tint="#38232b",
    good="#63ca96",
    low="#72adf0",
    high="#f2a950",
    choices=("#c39bf0", "#52c7d1", "#c9c65a", "#ea92de", "#7dcb80", "#9ca6ff", "#cfa983", "#9dbfd4"),
    series=("#72adf0", "#f0a160", "#63ca96", "#c79bea"),
)


def current_colours() -> Colours:
    """Follows the application's palette."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT
