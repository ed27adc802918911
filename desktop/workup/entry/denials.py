"""How far a denial reaches along a list, whether it stands before the list or after it."""

from collections.abc import Sequence
from itertools import takewhile

from workup.entry.note_lines import Joint, NoteItem, read_item
from workup.entry.phrases import NEGATION, PhraseForm, Phrases, says_no, says_yes, states_meant
from workup.tables.table import key

_IN_A_LIST = (Joint.COMMA, Joint.AND, Joint.OR)
_OWN_RESULT = "Give it its own result."
_SEXES = {"female", "male"}


def apply_denials(phrases: Phrases, items: Sequence[NoteItem]) -> None:
    """Reads the names that a denial surely covers as absent, and doubts those that it may cover."""
    for at, item in enumerate(items):
        if not item.phrase:
            continue
        form = item.phrase.form
        if form in (PhraseForm.DENIED, PhraseForm.NAME) and (negation := NEGATION.match(item.text)):
            following = list(takewhile(lambda one: one.joint is not Joint.STOP, items[at + 1 :]))
            denied = (
                _surely_denied(phrases, following, bool(negation["verb"]))
                if form is PhraseForm.DENIED
                else []
            )
            for name in denied:
                absent = read_item(phrases, f"no {name.text}")
                name.phrase, name.remark, name.joint = absent.phrase, absent.remark, Joint.COMMA
            _doubt_after(item, following[len(denied) :], bool(negation["verb"]), bool(denied))
        elif form is PhraseForm.RESULT_FIRST:
            for other in takewhile(lambda one: one.joint in _IN_A_LIST and _is_bare(one), items[at + 1 :]):
                _doubt_shared_result(phrases, item, other)
        elif form is PhraseForm.NAME_FIRST:
            while at and items[at].joint in _IN_A_LIST and _is_bare(items[at - 1]):
                at -= 1
                _doubt_shared_result(phrases, item, items[at])
    _doubt_alternatives(items)


def _is_bare(item: NoteItem) -> bool:
    """Whether the item is a name or a result alone, which a neighbour's "no" or "absent" could reverse."""
    if not item.phrase:
        return False
    return item.phrase.form is PhraseForm.NAME or (
        item.phrase.form is PhraseForm.RESULT and key(item.text) not in _SEXES
    )


def _surely_denied(phrases: Phrases, following: list[NoteItem], by_verb: bool) -> list[NoteItem]:
    """The names up to the "or" of "no a, b or c", or all those of "denies a, b, c"."""
    listed = list(takewhile(lambda one: one.joint in _IN_A_LIST, following))
    names = list(takewhile(lambda one: phrases.named(one.text) and not NEGATION.match(one.text), listed))
    if ors := [at for at, name in enumerate(names) if name.joint is Joint.OR]:
        closed = names[: ors[0]] + list(takewhile(lambda name: name.joint is Joint.OR, names[ors[0] :]))
        return [] if any(name.joint is Joint.AND for name in closed) else closed
    ends_here = len(names) == len(listed) or NEGATION.match(listed[len(names)].text)
    return names if by_verb and ends_here else []


def _doubt_after(denial: NoteItem, following: list[NoteItem], by_verb: bool, is_list: bool) -> None:
    """A plain "no" ends at a semicolon or at a stated result, unless it has begun a list. A verb goes on."""
    for item in following:
        phrase = item.phrase
        described = phrase and phrase.form is PhraseForm.RESULT_FIRST  # "no fever, high WBC"
        described = phrase and described and not (says_yes(phrase.result) or says_no(phrase.result))
        if (_is_bare(item) or described) and (by_verb or is_list or item.joint in _IN_A_LIST):
            item.doubt(f"The denial in “{denial.shown}” may cover it. {_OWN_RESULT}")
            is_list = True
        elif not by_verb:
            return


def _doubt_shared_result(phrases: Phrases, stated: NoteItem, bare: NoteItem) -> None:
    """Puts a bare name in doubt if another's result may cover it, as in "fever, cough, rash absent"."""
    result = stated.phrase.result if stated.phrase else ""
    fits = any(states_meant(variable, result) for variable in phrases.named(bare.text))
    if says_no(result) or (fits and not says_yes(result)):
        bare.doubt(f"“{result}” in “{stated.shown}” may cover it too. {_OWN_RESULT}")


def _doubt_alternatives(items: Sequence[NoteItem]) -> None:
    """Outside a denial, "a, b or c" asserts none of them."""
    for at, item in enumerate(items):
        if item.joint is Joint.OR and at:
            first = at - 1
            while first and items[first].joint in _IN_A_LIST and _is_bare(items[first - 1]):
                first -= 1
            for one in items[first : at + 1]:
                if not (one.phrase and one.phrase.form is PhraseForm.DENIED):
                    one.doubt("It is one of several alternatives.")
