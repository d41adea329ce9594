"""What a run of words may be the name of, by the data's own vocabulary."""

import re
from collections.abc import Iterator, Sequence

from groundling.directory import labels
from groundling.directory.directory import Directory
from groundling.directory.spelling import VOCABULARY, plain_words, squeezed
from groundling.search.query import STOP_WORDS

TITLES = set(VOCABULARY["titles"].split())
_UNIT_KINDS = set(" ".join(VOCABULARY["unit_kinds"].values()).split())
# Words after which one in lower case may be a surname, or a journal's title.
_BEFORE_A_NAME = re.compile("by|of|for|has|did|does|is|and|or|vs|with|about|in|compare")
_CAPITALS = r"(?:(?: (?:of|and|for|the|&))* [A-Z][\w-]*)"
_UNIT = re.compile(r"(?:Department|School|Centre|Center) (?:of|for) [A-Z]\w+")
_JOURNAL = re.compile(rf"Journal{_CAPITALS}+")
_INSTITUTION = re.compile(rf"(?=.*\bUniversit)[A-Z][\w-]*{_CAPITALS}+")


class Names:
    def __init__(self, directory: Directory, institution: Sequence[str]) -> None:
        self._directory = directory
        self._own = {form for name in (*institution, *directory.own_names()) for form in _short_forms(name)}

    def meanings(self, text: str, said: list[str], at: int, end: int) -> Iterator[tuple[str, str]]:
        """The filters that these of the words `said` may be, likeliest first, each with its value."""
        directory, words = self._directory, said[at:end]
        before, after = said[at - 1] if at else "", said[end : end + 1]
        marked = len(words) > 1 or text[0].isupper() or _BEFORE_A_NAME.fullmatch(before) or after == ["'s"]
        if squeezed(text) in self._own:
            yield "filler", text
        areas = {"theme": directory.find_theme(text), "domain": directory.find_domain(text)}
        named = {
            kind: area.one.name for kind, area in areas.items() if area.one and area.whole and len(text) > 3
        }
        if before in named:
            yield before, named[before]
        partner = directory.find_label("partner", text)
        if partner and "with" in said[max(at - 2, 0) : at]:
            yield "partner", partner
        unit, kinded = directory.find_unit(text), bool(_UNIT_KINDS & {words[0], words[-1]}) and len(words) > 1
        fitting = [unit.one] if unit.one else unit.candidates if unit.ambiguous else ()
        opens = text[0].isupper() and any(_opens(text, one.name) for one in fitting)
        # "Physics faculty" are people.
        if fitting and words[-1] != "faculty" and (unit.whole or kinded or opens):
            yield "units", unit.one.name if unit.one else text
        if partner:
            yield "partner", partner
        if len(words) < 4 and all(word.isalpha() and word not in STOP_WORDS for word in words):
            if types := directory.find_document_type(text) or directory.find_ip_type(text):
                yield "types", text if types[1:] else types[0]
            if status := directory.find_label("status", text):
                yield "status", status
            if words[-1].endswith("s") and directory.find_job_title(text):
                yield "job_title", text
        country = labels.is_country(text) and (len(text) > 3 or text.isupper()) and words != ["international"]
        if country and (before in ("in", "with") or not directory.find_person(text).exact):
            yield "country", text
        if marked and (journal := directory.find_label("journal", text)):
            yield "journal", journal
        personal = marked and words[-1] not in TITLES and ("'s" not in words and not words[-1].isdecimal())
        person = directory.find_inventor(text) if personal else None
        if person and (person.ambiguous or (person.one and (person.exact or len(words) > 1))):
            yield "people", directory.name_of(person.one) if person.one else text
        yield from named.items()
        if words == ["professors"]:
            yield "job_title", text
        # Their form marks these as names, so the query can say that the data lacks them.
        if _UNIT.fullmatch(text) and not fitting:
            yield "units", text
        if _JOURNAL.fullmatch(text):
            yield "journal", text
        if before in ("with", "the") and "with" in said[max(at - 2, 0) : at] and _INSTITUTION.fullmatch(text):
            yield "partner", text


def _opens(text: str, title: str) -> bool:
    """Whether a unit's title starts with it. "Nature" is not the Polar Institute for Nature Research."""
    asked, core = plain_words(text), [w for w in plain_words(title) if w not in _UNIT_KINDS | STOP_WORDS]
    return bool(asked and core) and len(asked[0]) > 2 and core[0].startswith(asked[0].removesuffix("s"))


def _short_forms(name: str) -> set[str]:
    """Such as IIT Delhi and IITD, or Wrenmoor for the University of Wrenmoor."""
    words = [word for word in plain_words(name) if word not in STOP_WORDS]
    initials = "".join(word[0] for word in words)
    forms = {squeezed(name), "".join(word for word in words if word != "university")}
    return (forms | {initials, initials[:-1] + words[-1]} if len(words) > 2 else forms) - {""}
