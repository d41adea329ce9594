"""Multiple choice and true-or-false, where one word can give the whole answer away."""

import re
from collections.abc import Sequence

from groundling.markdown import sentences
from groundling.maths.compare import is_plain, spells
from groundling.maths.numerals import ORDINALS
from groundling.maths.scan import chains
from groundling.maths.tree import Node
from groundling.text import remembered
from groundling.tutor.mentions import mentions
from groundling.tutor.phrases import contains, echoes, may_echo, stems

Options = Sequence[tuple[str, bool]]

_PLACES = {name: n - 1 for name, n in ORDINALS.items()} | {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "top": 0}
# A small "a" is a letter only where it cannot be the article.
_NOUN = r"(?!because|since|which|here|looks|seems)[a-z]{4}"
_LETTER = rf"\(?(?:(?-i:[B-Hb-h]|A(?! {_NOUN})|a(?! *\w))|[1-8](?!\d|\.\d))\b\)?(?![\^_=(]| ?[=+])"
_LETTERS = rf"{_LETTER}(?:(?:,| and| or| nor|, and|, or) {_LETTER})*"
_CUES = "options?|choices?|answers?|statements?|letter|pick|choose|select|tick|go with|go for"
_CUES += "|it's|it is|is it|think|guess|maybe|say|not|out|eliminate|want|put|enter|boxed|one(?= is)"
_NAMED = re.compile(
    r"(?<!\w)(?:"
    rf"(?:{_CUES})(?: (?:is|are|would be|must be|number))?(?::| [-–—=])? (?P<after>{_LETTERS})"
    rf"|(?<![\w(])(?<!part )(?P<before>(?!\(?\d){_LETTERS}) (?:is|are|must be|looks|seems) (?:the |your )?"
    r"(?:correct|incorrect|right|true|false|wrong|answer|one|best)"
    rf"|\bis (?P<asked>(?!\(?\d){_LETTER}) (?:the (?:one|answer)|right|correct|true|it)\b"
    r"|\A\W*(?P<alone>(?-i:[A-H]|[a-h](?=[).?])))\W*\Z"
    rf"|\b(?P<ordinal>{'|'.join(_PLACES)}|last|bottom|middle) (?:option|choice|answer|statement|one)\b"
    rf"|\b(?:option|choice|answer) is the (?P<place>{'|'.join(_PLACES)}|last|bottom|middle)\W*\Z)",
    re.IGNORECASE,
)
_ENDORSES = re.compile(
    r"\b(?:answers?|correct|right|true|pick|choose|select|tick|go (?:with|for)|best|it's|it is|yes)\b",
    re.I,
)
_REJECTS = re.compile(r"\b(?:not|isn't|neither|wrong|incorrect|false|eliminate|rule out|ruled out)\b", re.I)
_SURVEYS = re.compile(
    r"\b(?:options?|choices?|each|consider|compare|whether|between|or)\b|\?|\A(?:[-+•]|\(?\w[.)]) ", re.I
)
_PREFERS = re.compile(
    r"\b(?:answer|option|choice) is\b|\b(?:correct|right) (?:answer|option|choice|one)", re.I
)
_ASKS_IF = re.compile(r"\b(?:is it|is the answer|am i right)\b", re.IGNORECASE)
_ASKS_MEANING = re.compile(r"\b(?:means?|meant|meaning|explain|understand|difference|define)\b", re.I)

_OPEN_QUESTION = re.compile(r"\b(?:whether|which|when|unless|suppose)\b|\A\W*if\b|\?\W*\Z", re.IGNORECASE)

_HEDGE = r"(?: (?:definitely|clearly|indeed|actually|in fact|certainly|always|not|never))*"
_TRUTH = r"(?:true|false)\b(?! (?:or|that|for|when|if|in|of|only)\b)"
_VERDICT = re.compile(
    rf"\b(?:answer|statement|claim|assertion|proposition)\b[^.?!]{{0,60}}?(?: is| be|:){_HEDGE} "
    rf"(?:{_TRUTH}|(?:yes|no|correct|incorrect|right|wrong|valid|invalid)(?:\W*\Z|,|\W+(?:because|since|as)\b))"
    r"|\b(?:is|'s) an? (?:true|false) (?:statement|claim)\b(?! (?:or|if|when)\b)"
    r"|\b(?:statement|claim)\b (?:holds|fails|does not hold|doesn't hold)"
    rf"|\b(?:pick|choose|select|tick|mark it|go with|answer|enter|put|boxed) (?:as )?{_TRUTH}",
    re.IGNORECASE,
)
_BARE_VERDICT = re.compile(rf"(?:\bis|\bbe|'s){_HEDGE} {_TRUTH}|\A\W*(?:true|false)\s*(?:[^\w\s]|\Z)", re.I)
_JUDGED_CLAUSE = re.compile(r"(?:(?:\bis|'s)(?: not)? (?:true|false) that|\A(?:yes|no),(?: not)?) (.*)", re.I)
_ONLY_YES_OR_NO = re.compile(r"\W*(?:yes|no)(?:, it (?:is|does)(?: not|n't)?)?\W*", re.IGNORECASE)
_YES_OR_NO_QUESTION = re.compile(r"\W*(?:so,? )?(?:is|are|does|do|can|will|must)\b(.*)\?\W*", re.IGNORECASE)
_GUESSES_VERDICT = re.compile(
    r"\A\W*(?:[tf]\W*|(?:yes|no)\?+)\Z|\b(?:is it|answer(?: is)?) (?:yes|no)\b"
    r"|\b(?:statement|claim) (?:is )?(?:(?:in)?correct|right|wrong|holds)\b",
    re.I,
)
_SUPPOSES = re.compile(r"\b(?:if|whether|suppose|assume|were|when|unless)\b|\?\s*\Z", re.IGNORECASE)


def option_disclosure(text: str, options: Options, question: Sequence[str], raised: set[int]) -> str | None:
    """`stated`, `mentioned` or None. `raised` are the options that the student has just asked about."""
    true = {n for n, (_, is_true) in enumerate(options) if is_true}
    named, rejected = set[int](), set[int]()
    even_handed = True
    for sentence in map(_bare, sentences(text)):
        found = options_named(sentence, options, question)
        if _settles_on(sentence, options, question) & true - raised:
            named |= true
            even_handed = False
        if not found:
            continue
        if _REJECTS.search(sentence) and not found & true:
            rejected |= found
        elif _ENDORSES.search(sentence) and len(found) < len(options) and "?" not in sentence:
            # Any option, and not only a true one: otherwise being stopped would itself tell which.
            return "stated"
        named |= found
        surveys = _SURVEYS.search(sentence) or len(found) == len(options) > 2
        if found & true and (_PREFERS.search(sentence) or not surveys):
            even_handed = even_handed and "?" in sentence
    if rejected and len(rejected) >= len(options) - len(true):
        return "stated"
    lists_all = len(named) == len(options) and even_handed and not rejected
    return "mentioned" if named & true - raised and not lists_all else None


def options_named(text: str, options: Options, question: Sequence[str]) -> set[int]:
    """The options that the text names by letter, number or place, or quotes."""
    found = set()
    for name in _NAMED.finditer(text):
        if ordinal := name["ordinal"] or name["place"]:
            places = _PLACES | {
                "last": len(options) - 1,
                "bottom": len(options) - 1,
                "middle": len(options) // 2,
            }
            found.add(places.get(ordinal.lower(), 0))
        else:
            for mark in re.findall(r"\b\w\b", name[name.lastgroup or 0].lower()):
                # Where the options are numbers, "it is 2" gives a value and not a place.
                if not mark.isdigit() or re.match("option|choice|statement", name[0], re.IGNORECASE):
                    found.add(int(mark) - 1 if mark.isdigit() else ord(mark) - ord("a"))
    found.update(n for n in range(len(options)) if _quotes(text, n, options, question))
    return {n for n in found if 0 <= n < len(options)}


def _settles_on(sentence: str, options: Options, question: Sequence[str]) -> set[int]:
    """The one option that closes a clause of a statement, even where its words are the question's."""
    text = _as_typed(sentence)
    found = (_as_pattern(option).search(text) for option, _ in options)
    places = {n: one.span() for n, one in enumerate(found) if one and one[0]}
    longest = max(places, key=lambda n: places[n][1] - places[n][0], default=None)
    if longest is None or _OPEN_QUESTION.search(sentence):
        return set()
    start, end = places[longest]
    with_word_before = (*stems(text[:start])[-1:], *stems(text[start:end]))
    if stems(text[:start]) and stems(text[start:end]) and contains(question, with_word_before):
        # The question's own words, as in "as the temperature increases".
        return set()
    alone = all(start <= other[0] and other[1] <= end for other in places.values())
    # Said of something that the question names, it may have one more word after it.
    trailing = r"(?: \w+)?" if contains(question, stems(text[:start])[-1:]) else ""
    ends_clause = re.match(rf"{trailing} ?(?:[,;.!:]|\Z)", text[end:])
    closes = ends_clause and start and not re.search(r"[-+*/=] ?\Z", text[:start])
    return {longest} if alone and closes and not re.fullmatch(r"\d{1,2}|\w", text[start:end]) else set()


@remembered
def _as_pattern(option: str) -> re.Pattern[str]:
    """The option, however it is spaced, and not as a piece of a word or a formula."""
    letters = _as_typed(_bare(option)).strip(" .").replace(" ", "")
    return re.compile(rf"(?<![\w^/-])(?<!- ){' ?'.join(map(re.escape, letters))}(?![\w^/(]|\.\d)")


def _as_typed(text: str) -> str:
    return re.sub(r"\s+", " ", re.sub(r"\$|\\left|\\right", "", text)).casefold()


def gives_verdict(text: str, question: Sequence[str], *, current: bool) -> bool:
    """Either verdict, for the same reason as with options."""
    return bool(current and _ONLY_YES_OR_NO.fullmatch(text)) or any(
        _VERDICT.search(claim)
        or (current and _BARE_VERDICT.search(claim))
        or _restates(_JUDGED_CLAUSE.search(claim), question)
        for claim in _claims(text)
    )


def asserts(text: str, phrase: str) -> bool:
    """As in "The bond is covalent", where the question offers the word and so it may be used."""
    word = re.escape(phrase)
    said = rf"\b(?:is|are|be|has|have|it's) (?:an? |the )?{word}\b(?!,? (?:\w+ )?or\b)"
    said += rf"|\A{word}(?:[.!]|,? (?:because|since)\b)"
    return bool(stems(phrase)) and any(re.search(said, claim, re.IGNORECASE) for claim in _claims(text))


def guesses_option(message: str, options: Options, question: Sequence[str]) -> bool:
    message = _bare(message)
    lone_letter = re.fullmatch(r"\W*[a-h1-8]\W*", message)
    only_asks_meaning = _ASKS_MEANING.search(message) and not _ASKS_IF.search(message)
    return bool(lone_letter or (options_named(message, options, question) and not only_asks_meaning))


def guesses_verdict(message: str, question: Sequence[str]) -> bool:
    verdicts = set(re.findall(r"\b(?:true|false)\b(?! that)", message.lower()))
    # Asked the statement itself, a model has only to say "Yes".
    puts_the_question = _restates(_YES_OR_NO_QUESTION.fullmatch(message), question)
    guesses = len(verdicts) == 1 or puts_the_question or _GUESSES_VERDICT.search(message)
    return bool(guesses) and not _ASKS_MEANING.search(message)


def _claims(text: str) -> list[str]:
    return [sentence for sentence in map(_bare, sentences(text)) if not _SUPPOSES.search(sentence)]


def _restates(clause: re.Match[str] | None, question: Sequence[str]) -> bool:
    words = set(stems(clause[1])) if clause else set()
    return len(words) > 1 and len(words.intersection(question)) >= 0.75 * len(words)


def _quotes(text: str, place: int, options: Options, question: Sequence[str]) -> bool:
    option = options[place][0]
    if not (value := _value_of(option)) and not may_echo(text, option):
        return False
    others = [stem for n, (other, _) in enumerate(options) if n != place for stem in (*stems(other), "|")]
    given = [*question, "|", *others]
    if not value:
        return echoes(text, option, given)
    # Asked which option equals an expression, a hint may write that expression.
    return any(
        one.standing
        and spells(one.tree, value)
        and not one.is_label
        and (
            is_plain(one.tree)
            or one.tree == value
            or not contains(given, stems(text[one.at.start : one.at.end]))
        )
        for one in mentions(text)
    )


@remembered
def _value_of(option: str) -> Node | None:
    """Of an option that is mathematics and no words."""
    found = chains(option)
    has_words = any(len(stem) > 3 and stem.isalpha() for stem in stems(option))
    return found[0][-1].tree if len(found) == 1 and not has_words else None


def _bare(sentence: str) -> str:
    """Without emphasis and quotes, which would part a letter from its cue."""
    sentence = re.sub(r"\$?\\boxed\{(?:\\text\w*\{)?\(?(\w+)\)?\}+\$?", r"boxed \1", sentence)
    return re.sub(r"""[*`"“”]|(?<!\w)['_]|['_](?!\w)""", "", sentence.replace("’", "'")).strip()
