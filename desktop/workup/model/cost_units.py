"""Where the unit of cost goes: in the heading of a column or field, and otherwise beside the figure."""

import re
import unicodedata


def with_unit(figure: str, unit: str) -> str:
    """A currency sign leads the digits, and any other unit follows them: "−$300", "≈US$5", "300 min"."""
    if not is_currency_sign(unit):
        return f"{figure} {unit}".rstrip()
    in_cents = re.sub(r"(\.\d)$", r"\g<1>0", figure)  # "$9.50", not "$9.5"
    return re.sub(r"(?=\d)", lambda _: unit, in_cents, count=1)


def headed(heading: str, unit: str) -> str:
    """As in "Cost ($)". The figures under it then go without a unit."""
    return f"{heading} ({unit})" if unit else heading


def is_currency_sign(unit: str) -> bool:
    """With up to two capitals before it, as in "US$". Cents, and "k€", follow their figure."""
    sign = re.fullmatch(r"[A-Z]{0,2}([^¢])", unit)
    return sign is not None and unicodedata.category(sign[1]) == "Sc"
