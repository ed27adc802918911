"""Columns that say who or which record a row is about. As tests, their values would go into every export.

A column is judged by its heading and by its different values, so it makes no difference that they repeat.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping

from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError
from workup.model.labels import first_few, tidy, without_accents
from workup.model.network import Network
from workup.model.training import Training
from workup.tables.case_columns import marking_columns
from workup.tables.columns import names_rows
from workup.tables.personal_names import is_personal_name
from workup.tables.spellings import NO, YES
from workup.tables.table import OnReading, Table, key, number_in

NAMES, NUMBERS, DATES, FREE_TEXT = "names", "record numbers", "dates", "free text"
CONTACTS, _ADDRESSES, BY_HEADING = "contact details", "addresses", "by its heading"
BOOKKEEPING = "REDCap's bookkeeping"
_MOST_RESULTS = 8
"""More different values than an ordinary test has results."""
_FEW = 4
"""Under a heading such as Phone, this many words may still be kinds of phone."""
_MOST_JUDGED = 200
_ANSWERS = YES | NO | {"0", "1", "unknown"}

_WHOSE = (
    r"((patient|pt|client|customer|member|subject|participant|person|user|owner|doctor|gp|physician|mother|"
    r"father|parent|guardian|contact|kin|next of kin|home|work|mobile|cell|billing)('?s)? ?)?"
)
_NUMBER = r" ?(id|no|nr|nbr|num|number|nummer|ref|#)"
_SURE_HEADINGS = {
    NAMES: r"(first|last|full|given|family|middle|maiden|sur|fore|nick|user|vor|nach|familien) ?name"
    r"|name|initials|log ?[io]n|user ?id"
    r"|nom|prenom|nom de famille|nombre completo|apellidos?|cognome|nome|sobrenome|"
    r"(voor|achter)?naam|navn|namn|imie|nazwisko|имя|фамилия|фио|姓名|氏名|名前",
    CONTACTS: rf"(e ?mail( address)?|courriel|correo( electronico)?|(tele)?phone|telefono?|telefoon|fax)"
    rf"({_NUMBER})?",
    _ADDRESSES: r"post(al)? ?code|zip( ?code)?|plz|postleitzahl|code postal|codigo postal|street( address)?",
    DATES: r"dob|d o b|date of birth|birth ?(date|day)|geburts(datum|tag)|date de naissance|"
    r"fecha de nacimiento|data di nascita|geboortedatum",
    NUMBERS: rf"(nhs|ssn|mrn|bsn|pesel|iban|[ug]uid|social security)({_NUMBER})?"
    rf"|(hospital|medical record|(national )?insurance|medicare|passport|licen[cs]e|account|policy|chart|"
    rf"chi|cpr|dni|accession|"
    rf"national|patient|patienten|client|customer|kunden|member|versicherten|fall|person){_NUMBER}",
}
_PERSON_HEADING = re.compile(
    r"client[ea]?|customer|patient(in|e)?|pa[cz]iente|kunde|member|participant|person|employee|owner|user|"
    r"doctor|gp|physician|clinician|surgeon|nurse|next of kin|nombre|address|adresse|anschrift|direccion|"
    r"indirizzo|adres"
)
_KINDS_OF_PERSON = re.compile(
    r"((in|out|non|ex)[ -]?)?(new|old|returning|existing|former|regular|known|referred|walk[ -]in|"
    r"private|public|business|corporate|retail|trade|domestic|internal|external|adult|child|infant|"
    r"pa?ediatric|elderly|male|female|m|f|patient|day ?case|emergency|elective|acute|chronic|case|control|"
    r"healthy|ill|sick|member|guest|staff|student|resident|junior|senior|consultant|locum|trainee|urban|"
    r"rural|suburban|home|self|parent|partner|spouse|sibling|other|none|unknown)( \w+)?|\d\d?(\.\d+)?|[a-e]"
)
"""Under a heading such as Client, these are results. Any other text may be someone's name."""
_RECORD_HEADING = re.compile(
    r"(ref(erence)?|key|pid|uid|barcode|ticket|dossier|akte|tel|mobile|contact|datum|fecha|timestamp)"
    rf"({_NUMBER})?|(order|invoice|lab|specimen|file|encounter|admission|episode|booking){_NUMBER}"
)
_TEXT_HEADING = re.compile(
    r"note|(.* )?(notes|comments?|remarks?|narrative|free ?text|memo|bemerkung(en)?|kommentar|notiz(en)?|"
    r"commentaires?|remarques?|observaciones|comentarios?|notas?|opmerking(en)?)"
)
_CODES_OR_AMOUNTS = re.compile(
    r"\b(icd|snomed|cpt|loinc|atc|drg|opcs|dtc|obd|dx|diagnos|disease|fault|error|alarm|class|procedure|"
    r"finding|symptom|complaint|"
    r"gene\b|variant|mutation|allele|snp|strain|model|part\b|firmware|version|counts?\b|load|level|platelet|plt|"
    r"rbc|wbc|copies|cfu|titre|titer|income|salary|price|cost|amount|mileage|odometer|cycles|size|bytes|freq)"
    r"|/|\(.+\)"
)
"""Headings under which long numbers and codes are what was found."""
_NAMED_THINGS = re.compile(
    r"\b(sign|test|diagnosis|disease|procedure|method|brand|make|city|town|site|ward)\b"
)
"""Headings under which a surname alone is an eponym or a place."""
_NUMBERED = re.compile(
    r"(\w{0,2}|pat|sub|subj|mrn|patient|person|subject|participant|client|customer|user)[\W_]?"
)

_MONTH = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_ANYWHERE = re.compile(r"[\w.+-]@[^\W\d][\w-]*\.\w|https?://|\bwww\.|\b\d{3}-\d\d-\d{4}\b", re.I)
"""One e-mail address, link or social security number among a column's values is enough."""
_SHAPES = {
    DATES: re.compile(
        r"((19|20)\d\d([-/.])\d\d?\3\d\d?|\d\d?([-/.]) ?\d\d?\4 ?(19|20)\d\d|[0-3]\d([-.])[0-3]\d\6\d\d|"
        r"\d\d?/\d\d?/\d\d|"
        rf"\d\d?(st|nd|rd|th|\.)?[ -]?{_MONTH}[ ,-]*\d{{2,4}}|{_MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}})"
        r"([ T]\d\d?:\d\d.*)?",
        re.I,
    ),
    CONTACTS: re.compile(
        r"(?=(\D*\d){8})(\+\d[\d ()./-]+|\(\d+\)[\d .-]+|0\d+[ ./-][\d ./-]{6,})( ?(x|ext\.?) ?\d+)?"
        r"|(1[ .-])?\d{3}[.-]\d{3}[.-]\d{4}|[2-9]\d\d-0\d{3}|(\d{1,3}\.){3}\d{1,3}"
        r"|(?i:([\da-f]{2}[:-]){5}[\da-f]{2})|@[A-Za-z][\w.]{2,}"
    ),
    _ADDRESSES: re.compile(
        r"(.*[ ,])?([A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|[A-Z]{2} \d{5}|\d{5}-\d{4})"
        r"|\d{4} ?(?!IU|IE|MG|ML|UI|CC|HZ|MB|GB|KB|KG|MM)[A-Z]{2}"
        r"|(?i:(.*[ ,])?\d+[a-z]?,? ([^\W\d]\S* ){1,3}(street|st|road|rd|avenue|ave|lane|ln|drive|dr|close|"
        r"way|court|ct|place|crescent|terrace|boulevard|blvd|square|gardens|grove|row|hill)\b.*"
        r"|.*(stra(ss|ß)e|str\.|weg|gasse|platz|allee|straat|laan|gatan|vej) \d+.*"
        r"|(?=.*\d)(\d+,? )?(rue|avenue|boulevard|chemin|calle|avenida|rua|viale|piazza|p\.? ?o\.? box) .+)"
        r"|(?=.*,)(.*[ ,])?[A-Z]\w+ (Street|Road|Avenue|Lane|Drive|Close|Court|Crescent|Terrace)(,.*)?"
        r"|Via [A-Z]\D+ \d+.*"
    ),
    NUMBERS: re.compile(
        r"\{?[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\}?|(?=.*[a-f])(?=.*\d)[\da-f]{16,}|\d{3} \d{3} \d{4}"
        r"|\d{6}-\d{4}|(?=(\D*\d){11})(?!\d+([ .]\d{3})+$)\d+([ ./-]\d+){2,}"
        r"|[a-z]{2} ?\d\d ?\d\d ?\d\d ?[a-d]|(?=(\D*\d){10})[a-z]{2}\d\d( ?[a-z\d]){11,30}"
        r"|(?-i:[A-Z]{2}\d\d [A-Z]{3})",
        re.I,
    ),
}
_CODE = re.compile(
    r"(?!rs\d|c\.)(?P<stem>[A-Za-z#][A-Za-z]*[ _/#-]?|\d+[/-](?=0))(?P<digits>\d[\d/-]*)[A-Z]?"
)
_RANDOM_CODE = re.compile(r"(?=(.*\d[A-Za-z]){2}|(.*[A-Za-z]\d){3})[A-Z\d-]{7,}|(?=.*\d[a-f])[\da-f]{8,}")

_FORM_STATUS = re.compile(r".+_complete(\.factor)?|complete\?( \(\d+\))?", re.I)
_STATUSES = {"0", "1", "2", "incomplete", "unverified", "complete"}
_REDCAP_LAYOUT = re.compile(r"(redcap )?(event name|repeat instrument|repeat instance)")
_REDCAP_FIELD = re.compile(r"redcap .+|.+ timestamp|data access group|survey identifier")


def personal_data(table: Table, column: int) -> str:
    """What the column holds, if its values or an unmistakable heading point to people. Otherwise empty."""
    return _personal(plain_heading(table.headings[column]), _values(table, column))


def _personal(heading: str, values: Counter[str]) -> str:
    if not values:
        return ""
    if _ANYWHERE.search("\n".join(values)):
        return CONTACTS
    for kind, shape in _SHAPES.items():
        if _share(shape.fullmatch, values) >= 0.5:
            return kind
    if holds_names(values) and not (_NAMED_THINGS.search(heading) and _share(str.isalpha, values) > 0.5):
        return NAMES
    sure = (kind for kind, pattern in _SURE_HEADINGS.items() if re.fullmatch(f"{_WHOSE}({pattern})", heading))
    kind = "" if _fractional(values) else next(sure, "")
    # Under Phone, "landline" and "mobile" are results.
    words = len(values) <= _FEW and not any(letter.isdigit() for value in values for letter in value)
    return "" if words and kind != NAMES else kind


def identifier_kind(table: Table, column: int) -> str:
    """For a table of past cases: `personal_data`, and also record numbers, free text and `BOOKKEEPING`."""
    checkpoint()
    if _is_bookkeeping(table, column):
        return BOOKKEEPING
    if column in marking_columns(table):
        return BY_HEADING
    if column <= 1 and redcap_layout(table) and redcap_record_column(table) == column:
        return NUMBERS
    heading, values = plain_heading(table.headings[column]), _values(table, column)
    if (kind := _personal(heading, values)) or not values:
        return kind
    if _is_numbering(values) or (not _CODES_OR_AMOUNTS.search(heading) and _are_record_numbers(values)):
        return NUMBERS
    if _is_free_text(heading, values):
        return FREE_TEXT
    person = _PERSON_HEADING.fullmatch(heading)
    # A 0 shows that a column such as Doctor counts something.
    if names_rows(table.headings[column]) or (
        "0" not in values and (person or _RECORD_HEADING.fullmatch(heading))
    ):
        many = len(values) > min(_FEW if person else _MOST_RESULTS, values.total() / 2)
        coded = (
            not _CODES_OR_AMOUNTS.search(heading)
            and _share(re.compile(r"\D*\d{3,}\D?|[A-Za-z]+\W?\d\d").fullmatch, values) > 0.5
        )
        named = person and _share(lambda value: _KINDS_OF_PERSON.fullmatch(key(value)), values) < 0.5
        measured = _fractional(values) and not re.search(r"dat|column|unnamed", heading)
        return BY_HEADING if (many or coded or named) and not measured else ""
    return ""


def identifier_columns(table: Table) -> dict[int, str]:
    """The `identifier_kind` of each column that has one."""
    return {i: kind for i in range(len(table.headings)) if (kind := identifier_kind(table, i))}


def on_identifiers(table: Table, kinds: Mapping[int, str]) -> list[str]:
    """The remarks on the columns that were left out, from the kind of each. They quote no value."""
    named: dict[str, list[str]] = {"identifiers": [], BOOKKEEPING: []}
    for i, kind in kinds.items():
        detail = f" ({kind})" * (kind not in (BY_HEADING, BOOKKEEPING))
        named.get(kind, named["identifiers"]).append(table.headings[i] + detail)
    advice = "If one is a test after all, add it (--add)."
    return [
        OnReading(f"Left out as {what}: {first_few(n, most=40)}. {advice}") for what, n in named.items() if n
    ]


def redcap_layout(table: Table) -> list[int]:
    """The columns that give each row's event, repeated form and instance, if this is a REDCap export."""
    layout = [i for i, heading in enumerate(table.headings) if _REDCAP_LAYOUT.fullmatch(key(heading))]
    return layout if layout and _is_from_redcap(table) else []


def redcap_record_column(table: Table) -> int | None:
    """Of an export with a `redcap_layout`. REDCap puts it first, under any name."""
    keys, layout = list(map(key, table.headings)), redcap_layout(table)
    if "record id" in keys:
        return keys.index("record id")
    first = next((i for i, heading in enumerate(table.headings) if not heading.startswith("Column ")), 0)
    if first in layout:
        return None
    places = {tuple(row.as_written(i) for i in (first, *layout)) for row in table.rows}
    return first if len(places) == len(table.rows) or names_rows(table.headings[first]) else None


def _is_from_redcap(table: Table) -> bool:
    keys = list(map(key, table.headings))
    if any(one.startswith("redcap ") or one in ("repeat instrument", "complete?") for one in keys):
        return True
    return keys[0] == "record id" and any(map(_FORM_STATUS.fullmatch, table.headings))


def _is_bookkeeping(table: Table, column: int) -> bool:
    """Whether REDCap itself filled the column in: a form's status, a timestamp, an event and the like."""
    heading = table.headings[column]
    if _FORM_STATUS.fullmatch(heading) or (key(heading).endswith(" complete") and _is_from_redcap(table)):
        values = {key(row.as_written(column)) for row in table.rows if row.cells[column]}
        # Elsewhere, 0 and 1 under such a heading may be a finding: vaccination_complete.
        return values <= _STATUSES and (bool(values - {"0", "1"}) or _is_from_redcap(table))
    named = _REDCAP_FIELD.fullmatch(key(heading)) or _REDCAP_LAYOUT.fullmatch(key(heading))
    return bool(named) and _is_from_redcap(table)


def refuse_to_export_identifiers(network: Network, training: Training | None = None) -> None:
    """A learned model in an older file can have such a column as a test. Those added by name are meant."""
    if not (training or network.learned_from):
        return
    meant = {training.target, *training.add} if training else {v.name for v in network if not v.parents}
    found = [
        f"{variable.label} ({kind})"
        for variable in network.visible
        if variable.name not in meant
        and not all(key(state) in _ANSWERS for state in variable.states)
        and (kind := _personal(plain_heading(variable.name), Counter(variable.states)))
    ]
    if found:
        raise WorkupError(
            f"Not exported, since these tests seem to hold personal data: {first_few(found, most=40)}. "
            "Refit the model, which leaves them out, or remove them in the editor. "
            "If one is a test after all, add it when you refit (--add), and export the setup."
        )


def plain_heading(heading: str) -> str:
    """In lower case, without accents, and with spaces between its words."""
    bare = without_accents(key(tidy(heading).replace("(", "[").replace(")", "]")))
    return " ".join(re.sub(r"[.:-]", " ", bare).replace("[", "(").replace("]", ")").split())


def _values(table: Table, column: int) -> Counter[str]:
    """As they were written, since reading a number drops its spaces. Empty for one value, or yes and no."""
    values = Counter((row.as_written(column) or cell) for row in table.rows if (cell := row.cells[column]))
    return Counter() if len(values) < 2 or all(key(value) in _ANSWERS for value in values) else values


def _share(fits: Callable[[str], object], values: Collection[str]) -> float:
    """Of many values, an even sample is judged."""
    judged = list(values)[:: 1 + len(values) // _MOST_JUDGED]
    return sum(bool(fits(value)) for value in judged) / len(judged)


def _fractional(values: Iterable[str]) -> bool:
    return any((number := number_in(value)) is not None and not number.is_integer() for value in values)


def holds_names(values: Collection[str]) -> bool:
    """No list has every name, so a third of the values is enough; of single words, half."""
    single = _share(str.isalpha, values) > 0.5
    return _share(is_personal_name, values) >= max(2 / len(values), 1 / 2 if single else 1 / 3)


def _is_numbering(values: Counter[str]) -> bool:
    """Whether the values count the rows, each one once."""
    if not len(values) == values.total() >= 20:
        return False
    numbers = [number for value in values if (number := number_in(value)) is not None and number.is_integer()]
    return len(numbers) == len(values) and max(numbers) - min(numbers) < 1.1 * len(numbers)


def _are_record_numbers(values: Counter[str]) -> bool:
    if _share(str.isdecimal, values) >= 0.9:
        return _are_labels({value: count for value, count in values.items() if value.isdecimal()})
    if _share(_RANDOM_CODE.fullmatch, values) >= 0.5:
        return True
    if _share(_CODE.fullmatch, values) < 0.8:
        return False
    codes = [match for value in values if (match := _CODE.fullmatch(value))]
    digits, stems = [code["digits"] for code in codes], {code["stem"] for code in codes}
    # A long number, or a series such as P001, P002. Grades and disease codes are short or have many stems.
    shortest, one_stem = min(map(len, digits)), len(stems) == 1
    if shortest >= 5 or (one_stem and _share(re.compile(r"00\d+|0\d\d").fullmatch, digits) > 0.5):
        return True
    if len(codes) > _MOST_RESULTS and shortest >= (3 if one_stem else 4):
        return True
    counts_up = one_stem and len(codes) > 12 and max(map(_last_number, digits)) < 1.5 * len(codes)
    return counts_up and bool(_NUMBERED.fullmatch(min(stems).casefold()))


def _last_number(digits: str) -> float:
    return float(re.findall(r"\d+", digits)[-1])


def _are_labels(counts: dict[str, int]) -> bool:
    """Whether whole numbers are labels. Measurements have no fixed length, and long ones are rounded."""
    widths, numbers = set(map(len, counts)), sorted(int(value[:30]) for value in counts)
    if min(widths) < 4 or set("".join(counts)) <= {"0", "1"}:
        return False
    if len(widths) == 1 and any(value[0] == "0" for value in counts):
        return True
    if _share(lambda value: value.endswith("0"), counts) > 0.6 or (min(widths) < 9 and len(widths) > 1):
        return False
    width, span, rows = min(widths), numbers[-1] - numbers[0], sum(counts.values())
    if width == 4:
        series = len(counts) > _MOST_RESULTS and span < len(counts) and numbers[0] % 1000 <= 1
        return series and numbers[0] // 1000 != 2 and max(counts.values()) <= 3 * min(counts.values())
    if width == 5:  # a postcode, unless there are as many as a measurement has
        return 2 * len(counts) <= min(rows, 2 * _MOST_RESULTS)
    everywhere = len(counts) >= 20 and span > 7 * 10 ** (width - 1)
    return width >= 8 or everywhere or 2 * len(counts) <= rows


def _is_free_text(heading: str, values: Counter[str]) -> bool:
    """Sentences, unless they are a few set answers that repeat."""
    sentences = _share(lambda value: len(value.split()) >= 5, values)
    if _TEXT_HEADING.fullmatch(heading):
        return sentences > 0 or _share(lambda value: " " in value, values) >= 0.5
    varied = len(values) > min(_MOST_RESULTS, values.total() / 2)
    return varied and sentences > 0.5 and not _CODES_OR_AMOUNTS.search(heading)
