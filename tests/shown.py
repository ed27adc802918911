"""The text that a person sees."""

import html
import re


def text_of(page):
    return html.unescape(re.sub(r"<style.*?</style>|<svg.*?</svg>|<[^>]*>", " ", page, flags=re.DOTALL))


def shown(result):
    """A result's summary, which the command line prints too."""
    return text_of(result._repr_html_())
