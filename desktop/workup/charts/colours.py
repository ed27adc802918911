"""The colours of the window and its plots, in light and dark."""

from dataclasses import dataclass

from PySide6.QtGui import QGuiApplication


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
    """A pale shade of the accent, for highlighted rows and zones."""
    warning: str
    warning_tint: str
    good: str
    series: tuple[str, ...]

    def zone(self, index: int, count: int) -> str:
        """The colour of one of a rule's zones: lowest, in between, or highest."""
        return self.accent if index == count - 1 else self.warning if index == 0 else self.muted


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
    warning="#b04e0a",
    warning_tint="#fdf3e9",
    good="#1a7548",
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
    warning="#f0a160",
    warning_tint="#362a1f",
    good="#63ca96",
    series=("#72adf0", "#f0a160", "#63ca96", "#c79bea"),
)


def current_colours() -> Colours:
    """Follows the application's palette."""
    return DARK if QGuiApplication.palette().window().color().lightness() < 128 else LIGHT
