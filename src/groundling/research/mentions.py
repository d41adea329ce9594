"""A message as symbols: the query's own words, numbers and years, and the names that the data knows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from groundling.courtesy import GREETING, THANKS
from groundling.directory.directory import Directory
from groundling.files import read_yaml
from groundling.research import ranges, usage
from groundling.research.names import TITLES, Names
from groundling.search.query import STOP_WORDS

_VOCABULARY = read_yaml(Path(__file__).with_name("vocabulary.yaml"))
_TOKEN = re.compile(r'["“][^"“”]+["”]|\d{1,3}(?:,\d{3})+\b|\'s\b|\w+(?:\'(?!s\b)\w+|/\w+)*|[^\w\s]')
_PHRASES = {
    " ".join(_TOKEN.findall(phrase)): (symbols, value)
    for symbols, value, listed in (
        *((symbols, None, listed) for symbols, listed in _VOCABULARY["symbols"].items()),
        *(("group", name, listed) for name, listed in _VOCABULARY["groups"].items()),
    )
    for phrase in listed.split(", ")
}
_OWN_WORDS = re.compile(f"(?:(?:{'|'.join(map(re.escape, _PHRASES))}) )+")
_COURTESY = re.compile(rf"(?:{GREETING}|{THANKS})(?!\S)")
_STOPS = frozenset(",.;:?!()")
_FUNCTION_WORDS = STOP_WORDS | {"'s", "-", "&", "vs"} | _STOPS
_MAX_TOKENS, _LONGEST_NAME, _LONGEST_TOPIC = 80, 20, 6


class _Span(NamedTuple):
    # In tokens.
    length: int
    symbols: str
    value: Any = None
    sure: bool = True


_UNKNOWN = _Span(0, "unread")


@dataclass(frozen=True)
class Mention:
    # A symbol of the vocabulary, the name of a filter, "years", "threshold", "number" or "unread".
    kind: str
    text: str
    value: Any = None
    # False for a guess from where it stands, which the data does not bear out.
    sure: bool = True


def mentions(message: str, directory: Directory, institution: Sequence[str] = ()) -> list[Mention]:
    """In order, with every word in one of them."""
    return _Scanner(message, directory, institution).scan()


def is_own_wording(text: str) -> bool:
    """Whether it has only the query's own words, which say what to count and are no topic."""
    words = _TOKEN.findall(text.lower())
    return len(words) <= _LONGEST_TOPIC and bool(_OWN_WORDS.fullmatch(" ".join([*words, ""])))


class _Scanner:
    def __init__(self, message: str, directory: Directory, institution: Sequence[str]) -> None:
        self._message, self._directory = message[:2_000].replace("’", "'").replace("–", "-"), directory
        self._tokens = list(_TOKEN.finditer(self._message))[:_MAX_TOKENS]
        self._rest = message[self._tokens[-1].end() :].strip() if self._tokens else ""
        self._words = [re.sub(r"(?<=\d),", "", token[0].lower()) for token in self._tokens]
        self._names = Names(directory, institution)
        self._known = cache(self._longest)

    def scan(self) -> list[Mention]:
        found: list[Mention] = []
        at = 0
        while at < len(self._words):
            kinds, span = [one.kind for one in found[-2:]], self._known(at)
            if kinds[-1:] == ["about"] or kinds == ["topics", "or"]:
                span = self._topic(at, [one.kind for one in found]) or span
            end = at + span.length if span.length else self._next(at, lambda n: self._known(n).length)
            found += [
                Mention(kind, self._text(at, end), span.value, span.sure) for kind in span.symbols.split()
            ]
            at = end
        found = [self._guessed(found, at) for at in range(len(found))]
        return found + ([Mention("unread", self._rest[:80])] if self._rest else [])

    def _text(self, start: int, end: int) -> str:
        return self._message[self._tokens[start].start() : self._tokens[end - 1].end()]

    def _next(self, at: int, test: Callable[[int], object]) -> int:
        return next(filter(test, range(at + 1, len(self._words))), len(self._words))

    def _longest(self, at: int) -> _Span:
        """The query's own words win over a name of the same length."""
        words, text = self._words[at : at + 8], self._tokens[at][0]
        before, rest = self._words[at - 1] if at else ".", " ".join(words)
        phrases = (" ".join(words[: n + 1]) for n in range(len(words)))
        spans = [_Span(one.count(" ") + 1, *_PHRASES[one]) for one in phrases if one in _PHRASES]
        if words[0] in ("only", "just") and before not in _STOPS:
            # "Papers only by Physics" have no other unit, which no filter expresses.
            return _UNKNOWN
        if text in _STOPS or (text, before) == ("-", "most"):
            return _Span(1, "")
        if text[0] in '"“' and text[2:]:
            return _Span(1, "topics", text[1:-1])
        if sum(map(str.isdecimal, text)) > 4 and self._directory.is_application_number(text):
            return _Span(1, "topics", text)
        spans += [_Span(*found) for found in ranges.readings(rest)]
        spans += [_Span(len(found[0].split()), "") for found in [_COURTESY.match(rest)] if found]
        own = max(spans, key=lambda span: span.length, default=_UNKNOWN)
        # Titles match loosely, and "works in the Department" or "per department for Physics" is no title.
        leads_on = own.length and text.islower() and words[1:] and words[1] in STOP_WORDS
        titled = words[1:2] == ["of"] or (words[1:2] == ["for"] and own.value not in (None, "unit"))
        if leads_on and (not titled or text.endswith("s") or before in ("per", "each")):
            return own
        return self._name(at, own.length) or own

    def _name(self, at: int, longer_than: int) -> _Span | None:
        def is_edge(n: int) -> bool:
            return self._words[n] not in _FUNCTION_WORDS or self._tokens[n][0].isupper()

        for end in range(min(at + _LONGEST_NAME, len(self._words)), at + longer_than, -1):
            words, text = self._words[at:end], self._text(at, end)
            # The query's own words are no initials: "per unit" is no PER Centre, and "h-index" is no H.
            own = words[1:] and text.islower() and all(word in _PHRASES for word in words)
            cut = words[-1] == "h" and {"-", "index"} & {*self._words[end : end + 1]}
            if is_edge(at) and is_edge(end - 1) and not (own or cut or {*words} & {*"?!;"}):
                for kind, value in self._names.meanings(text, self._words, at, end):
                    return _Span(end - at, kind, value)
        return None

    def _topic(self, at: int, before: list[str]) -> _Span | None:
        """After a word such as "on": the longest phrase that a title has, or else as far as a known word."""
        words, start = self._words, at + (self._words[at] == "the")
        if start == len(words) or words[start] in _FUNCTION_WORDS:
            return None
        first, end = self._known(start), self._next(start, self._ends_topic)
        if first.symbols in ("years", "topics", "mean") or first.value in ("theme", "domain"):
            return None
        for longer in range(min(start + _LONGEST_TOPIC, len(words)), end, -1):
            plain = all(self._known(n).symbols not in ("", "years") for n in range(end, longer))
            if (
                plain
                and words[longer - 1] not in _FUNCTION_WORDS
                and usage.is_a_phrase(self._text(start, longer), self._directory)
            ):
                end = longer
                break
        text = self._text(start, end)
        if is_own_wording(text):
            # Straight after the sides of a comparison, it is what they are compared by.
            measures = "compare" in before and before[-2] in ("people", "units", "years", "compare")
            return None if measures else _Span(end - at, "unread")
        if "compare" in before and first.symbols == "types" and start + first.length >= end:
            # "On reviews" and "on design" may each be a type or a topic.
            return _Span(end - at, "unread")
        mentioned = usage.is_mentioned(text, self._directory)
        if not mentioned and first.symbols in ("theme", "domain", "people") and start + first.length >= end:
            return first._replace(length=start + first.length - at)
        return _Span(end - at, "topics", text, mentioned)

    def _ends_topic(self, at: int) -> bool:
        """Many a subject's word is also somebody's name, or part of a unit's."""
        span, hyphenated = self._known(at), "-" in self._words[at - 1 : at + 1]
        named = span.symbols in ("people", "units", "journal", "country", "theme", "domain", "unread")
        proper = (
            span.symbols == "people" and self._tokens[at][0].istitle() and self._tokens[at - 1][0].islower()
        )
        return not hyphenated and (self._words[at] in _FUNCTION_WORDS or proper or not named)

    def _guessed(self, found: list[Mention], at: int) -> Mention:
        """What words that the data has as no name are likely to be, from their neighbours."""
        one, words = found[at], found[at].text.lower().replace(".", " ").split()
        before, after = [other.kind for other in found[:at]], [other.kind for other in found[at + 1 :]]
        if one.kind != "unread":
            # "Annual" before an unknown word may only describe that word.
            return replace(one, kind="unread") if one.kind == "trend" and after[:1] == ["unread"] else one
        if (words[1:] and words[0] in TITLES) or (before[-1:] == ["by"] and one.text.istitle()):
            return replace(one, kind="people", value=one.text, sure=False)
        placed = after[:1] in (["papers"], ["patents"], ["work"]) or {*before, *after} <= {"and"}
        if placed and words and usage.is_a_phrase(one.text, self._directory):
            # One word may as well be a kind of paper, such as "retracted".
            return replace(one, kind="topics", value=one.text, sure=len(words) > 1 and len(found) > 1)
        return one
