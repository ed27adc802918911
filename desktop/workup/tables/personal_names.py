"""Whether a text reads like a person's name. Names that are also everyday words are not listed."""

import re

from workup.model.labels import without_accents

_GIVEN = """
aaron abdul abdullah abigail adam adrian agnes agnieszka ahmad ahmed aisha akira alan albert alberto
alejandro alessandro alex alexander alexandra alexei alfred ali alice alicia amanda amelia amina amir amit
amy ana anders andre andrea andreas andrew andrzej angela anil anita ann anna anne anthony antoine antonio
arjun arthur ashley astrid ava ayse barbara beatriz ben benjamin bernard beth betty birgit bob brenda brian
bruce bruno camille cara carl carla carlos carmen carol caroline catherine charles charlie charlotte chiara
chidi chloe chris christina christine christopher claire clara claudia colin craig cynthia dan dana daniel
daniela dave david deborah deepak denise dennis diana diane diego dieter dmitri donald donna dora doris
dorothy douglas edward elena eli elif elizabeth ella ellen emil emily emma eric erik erika erin ethan eva
eve evelyn farah fatima fatma felix fernando finn fiona francesca francesco francis francisco francois fred
gabriel gary george gerald gina giovanni giulia giuseppe gloria graham gregory greta gustavo hana hannah
hans harold harry hassan heidi heinz helen helga henri henry hiroshi hugo hussein ian ibrahim ida igor ines
ingrid irene irina isaac isabel isabella isla ivan jack jacob jacqueline jacques james jamie jane janet
jason javier jean jeffrey jennifer jenny jeremy jessica jill jim joan joanna joao joe johan johann john
jonas jonathan jorge jose joseph joshua joyce juan judith judy julia julian julie jurgen justin karen karin
karl katarzyna kate katherine kathleen katie keith kelly kenji kenneth kevin khalid kimberly klaus kofi
kwame larry lars laura lauren layla leah leila lena leo leon liam linda lisa lorenzo louis louise luca lucas
lucia lucy luis lukas luke manuel marco margaret maria mariam marie mario marta martha mary matteo matthew
maya megan mehmet mei melissa mia michael michel michelle miguel mike mohamed mohammed monica monika
muhammad mustafa nadia nancy natalia natalie natasha nathan neil nicholas nicolas nicole nina noah nora olga
oliver olivia omar oscar pablo pamela paolo patricia patrick paul paula pedro peggy peter petra philip
philippe pierre piotr priya rachel rafael rahul raj rajesh ravi raymond rebecca ricardo richard rita robert
roberto roger ronald rosa ruth ryan sabine sally sam samantha samuel sandra sanjay sara sarah scott sean
sebastian sergei sergio sharon shirley silvia simon sofia sophia sophie stefan stephanie stephen steve
steven sue sunil susan susanne sven svetlana tariq tatiana teresa thomas tim timothy tina tom tomasz tony
ursula uwe valentina vera victor victoria vikram vincent vladimir walter wei wendy william wolfgang yuki
yusuf zainab zara zoe
"""
_FAMILY = """
adams adeyemi allen bailey baker bauer becker bennett bianchi campbell carter chan chen choi clark clarke
cohen collins cooper costa cruz davies davis diaz doe dubois dupont durand edwards evans ferrari ferreira
fischer fisher flores garcia gupta haddad harris hoffmann huang hughes ito ivanov jansen jones kaur khan kim
koch kumar lee lefebvre lewis li liu lopez martin mensah meyer miller mitchell moore moreau morgan morris
mueller muller murphy nakamura nguyen novak nowak okafor oliveira parker patel pereira perez phillips reyes
richter rivera roberts rogers rossi russo santos sato schmidt schneider schulz shah sharma silva singh smith
stewart suzuki takahashi tanaka taylor torres tran turner wagner walker walsh wang weber williams wright wu
yamamoto yang yilmaz zhang zhao
"""
_KNOWN = frozenset(f"{_GIVEN} {_FAMILY}".split())
_LIKE_A_SURNAME = re.compile(
    r"(o['’]|mc)\w{3,}|(?!poison|season|reason|person|prison|crimson|\w*rison|\w*osen)"
    r"\w{3,}(son|sen|ski|ska|sky|ova|escu|[lnrhm]ez|mann|berg|stein|[eo]vic|enko|oglu|poulos|wicz|qvist)"
    r"|\w{3,}([ое]ва?|[ое]вич|[ое]вна|енко)|[王李张刘陈杨赵吴孙徐朱郭]\w\w?"
)
_TITLED = re.compile(r"(Mrs?|Ms|Mx|Miss|Dr|Prof|Herr|Frau|Mme|Mlle|Sra?|Sig)\.? +[^\W\d_a-z]\.?[^\W\d_ ]*")
# "L." and "R." alone more often stand for left and right.
_INITIALLED = re.compile(
    r"(?![LR]\. ?[A-Z][^\W\d_]{2})([A-Z]\. ?){1,3} ?[A-Z][^\W\d_]{2,}|[A-Z][^\W\d_]+, ([A-Z]\.? ?){1,3}"
)
_SPECIES = re.compile(r"[A-Z]\. ?\w+(us|ae|is|ii?|a|um|es|ans|ens|ile)")
_NAMED_AFTER_SOMEONE = re.compile(
    r"['’]s\b|\b(disease|syndrome|sign|test|score|type|grade|stage|class|level|fracture|palsy|tumou?r|lymphoma|"
    r"ulcer|procedure|repair|catheter|hospital|clinic|ward|cent(er|re)|county|lake|st|saint|san|santa|morbus)\b"
)
_WORDS = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


def is_personal_name(text: str) -> bool:
    plain = without_accents(text.casefold())
    words = _WORDS.findall(plain)
    if not 1 <= len(words) <= 5 or _NAMED_AFTER_SOMEONE.search(plain):
        return False
    if _TITLED.match(text) or (_INITIALLED.fullmatch(text) and not _SPECIES.fullmatch(text)):
        return True
    return any(word in _KNOWN or _LIKE_A_SURNAME.fullmatch(word) for word in words)
