"""The headings that tables of diagnoses use, as patterns, and finding the columns that have them."""

import re

from workup.model.labels import tidy
from workup.tables.columns import SOURCES, find
from workup.tables.numbers import CURRENCY
from workup.tables.table import Table, key

NO_COLUMN = "none"
UNHEADED = "Column 1|Unnamed: 0|"
FAULT = r"(failure|fault)s?( modes?)?( name)?|malfunctions?|defects?"
ILLNESS = "diseases?|diagnos[ie]s|conditions?|disorders?|illness(es)?"
DIAGNOSIS = rf"({ILLNESS}|pathology|syndromes?|causes?|dx)( name)?|{FAULT}"
CAUSE = r"((possible|probable|likely|root) )?causes?"
HYPOTHESIS = "hypothes[ie]s"
FINDING = (
    r"(findings?|symptoms?|signs?|tests?|features?|phenotypes?|evidence|observations?"
    r"|questions?|hpo( term)?)( name)?"
)
PRIOR = r"priors?( probability)?"
ANY_PRIOR = (
    r"priors?( (prob|weight|share|chance).*)?|base rate|(%|share|proportion) of (all )?(cases|patients)"
    r"|([\w.]+ ){0,2}(pr[eéä]val[eê]n\w+|in[cz]iden[cz][ei]a?)( ?/.*| (per|in|among|rate|estimate)\b.*)?"
    rf"|pre ?test( probability)?|a priori|probability|(p|probability of) ({DIAGNOSIS})"
    rf"|({DIAGNOSIS}) probability"
)
VAGUE_PRIOR = r"(relative )?frequency|weight|share|proportion|likelihood|rate"
"""Heads priors only if its cells add up to 1 or 100, since a finding can have such a name too."""
RATE = (
    r"((part|item|component|unit|base|predicted|(failure )?mode|modal) failure rates?"
    r"|(failure|fault|hazard) rates?|fail\.? rate|fpmh|lambda|λp?|fr)([ ,/\[].*)?|fits?( rate)?"
    r"|rate (fpmh|fits?)|failures( per |/| in time).*"
)
LIFETIME = r"(mtbf|mttf|mean time (between|to) failures?)([ ,\[].*)?"
RATE_OR_LIFETIME = f"{RATE}|{LIFETIME}"
MODE_RATIO = r"(failure )?mode (ratio|distribution|share|fraction)( .*)?|fmd|alpha|α"
"""In an FMECA: the share of a part's failures that each of its modes takes."""
ITEM = r"(item|component|part|equipment|(sub)?assembly|module)( name)?"
UNIT = (
    r"(lru|sru|fru|wra|sra)s?( name)?|((line|shop|field)[ -])?replaceable (unit|item"
    r"|part)s?( [lsf]ru)?|units?"
)
ACTION = (
    r"(recommended )?actions?|triage( level| category| code)?|(esi|acuity|urgency)( level)?|refer(ral)?"
    r"|disposition|management|advice|decision|next step|what to do|level of care|care level|recommendation"
)
NOT_TO_MISS = r"(must[ -]not|do not|don['’]?t|can['’]?t|cannot|not to( be)?)[ -](be )?miss(ed)?"
DESCRIPTION = (
    rf"notes?|comments?|remarks?|descriptions?|{SOURCES}|url|synonyms?|#|no|ref|code"
    r"|((disease|diagnosis|database|finding|symptom|hpo|fault|failure|failure mode|fm|item) )?id"
    r"|icd[ -]?\d*( code)?|omim|orpha|snomed|category|(sub)?system|specialty|severity|criticality"
    r"|((local|end|system|failure) )?effects?|rpn|occurrence|detection|risk priority.*"
    rf"|((repair|replacement|part|treatment) )?(costs?|price)( ({CURRENCY}))?|mttr( .*)?|repair time( .*)?"
    rf"|{ITEM}|part (number|no)|(item )?function|qty|quantity|owner|responsib\w+( .*)?|priority"
    r"|(current|design|process|prevention|detection) controls?( .*)?|detection method|mitigations?"
    r"|(failure|potential) (causes?|mechanisms?|effects?)( .*)?|next (higher )?(level )?effect"
    r"|(failure )?mode (ratio|distribution)( .*)?|detect(ed|able)|isolated|(mean|median) (age|duration).*"
    r"|treatments?|therapy|remed(y|ies)|species|host|crop|pathogen|mortality( rate)?|prognosis"
    r"|zoonotic|notifiable|year|pmid|doi|orpha ?code"
    r"|supplier|manufacturer|vendor|ref(erence)? des(ignator)?|(mission|flight) phase"
)


def words_of(heading: str) -> str:
    """The same for "Failure-rate", "FailureRate" and "Failure rate?"."""
    return key(tidy(re.sub(r"(?<=\w)-(?=\w)", " ", heading)).rstrip("?:*") or heading)


def headed(table: Table, pattern: str) -> list[int]:
    """Every column whose heading matches."""
    whole = re.compile(f"({pattern})( ?%)?")
    return [column for column, heading in enumerate(table.headings) if whole.fullmatch(words_of(heading))]


def halves(corner: str) -> list[str]:
    """A first heading such as "Disease / Finding" names the rows, and then the columns."""
    return re.split(r" ?[\\/] ?", corner)


def names_its_rows(corner: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, halves(key(corner))[0]))


def names_column(table: Table, pattern: str = DIAGNOSIS) -> int | None:
    """A cause or a condition can also describe a failure mode, so the latter's heading counts first."""
    if names_its_rows(table.headings[0], pattern) and find(table, FAULT) is None:
        return 0
    return next((i for i in (find(table, FAULT), find(table, pattern)) if i is not None), None)
