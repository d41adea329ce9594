"""Everyday words that constrain nothing. Unlike a phrase's words, they may also be part of a name or a topic.

The lists are closed: an unknown verb may be the whole point, as in "how many papers did she retract".
"""

import re
from collections.abc import Iterator

_IRREGULAR = {
    "bring": "brought",
    "carry": "carries carried",
    "fall": "fell fallen",
    "undertake": "undertook undertaken",
    "build": "built",
    "come": "came",
    "dig": "dug",
    "draw": "drew drawn",
    "get": "got gotten",
    "go": "went gone",
    "make": "made",
    "stand": "stood",
    "take": "took taken",
}


def _inflected(verbs: str) -> str:
    """A pattern for every form of the verbs, which are parted by commas. A particle may follow each."""
    patterns = []
    for verb, _, particle in (one.strip().partition(" ") for one in verbs.split(",")):
        stem = verb.removesuffix("e")
        forms = [f"{verb}(?:e?s)?", f"{stem}{stem[-1]}?(?:ed|ing)", *_IRREGULAR.get(verb, "").split()]
        patterns.append(f"(?:{'|'.join(forms)}) {particle}".strip())
    return "|".join(patterns)


# These only link somebody to a figure: "attracted the most citations", but not "who manages Physics".
_YIELDING = _inflected(
    """accrue, accumulate, achieve, account for, add up, amass, amount to, attain, attract, boast, bring in,
    bring out, build up, churn out, clock, collect, come, complete, crank out, create, deliver, draw, earn,
    fall into, fall under, gain,
    garner, gather, generate, get, get out, log, make, make it, manage, notch, obtain, own, pen, pick up, possess,
    pull in, put out, rack up, reach, score, secure, sit, stand, take out, total, turn out, yield"""
)
_A_FIGURE = re.compile(
    r"\b(?:papers?|publications?|pubs|articles|patents?|citations?|cited|index|output|anything) "
)
_ASKING = _inflected(
    """bring up, check, compile, dig out, dig up, display, draw, draw up, fetch, identify, illustrate, locate,
    map out, present, print, provide, pull, pull out, put, put together, recommend, retrieve, return, say, send,
    suggest, supply, trace, track, visualise, visualize"""
)
_SEEKING = _inflected(
    "ask, check, forget, hear, hope, hunt, interview, like, look, meet, need, search, see, seek, try, visit, want,"
    "wish, wonder"
)
# What a paper or its author does with a subject.
_SPEAKING = _inflected(
    "carry out, center, centre, comment, concentrate, conduct, report, revolve, speak, talk, touch, undertake"
)
_OCCASION = (
    r"(?:(?:an?|my|our|the|some) )(?:[a-z'-]+ ){0,2}"
    r"(?:application|appraisal|assignment|audit|bid|blog|briefing|brochure|case|class|committee|dissertation"
    r"|dossier|essay|feature|file|homework|interview|meeting|newsletter|piece|podcast|presentation|project"
    r"|proposal|report|(?:annual|literature|lit) review|slides?|story|talk|thesis|visit|website)"
)
_WORKING_ON = "|".join(
    (_inflected("attend, compile, do, draft, finish, make, prepare, put together, start, update, work on, write"),
     "have|got")
)  # fmt: skip
_I = r"(?:i|we)(?:'m|'re|'ve|'ll| am| are| will)?(?: be)?"
_PADDING = (
    # The request
    rf"(?:^|(?<=[,;:] )|(?<=you )|(?<=please )|(?<=to ))(?:{_ASKING})",
    r"(?:fill|clue) me in|(?:catch|bring) me up(?: to (?:date|speed))?|(?:brief|update|point|direct) me"
    r"|towards?|(?:an? )?(?:(?:bar|line|simple) )?(?:chart|graph|plot|table|list)|names?(?= of )",
    # The asker, and why they ask
    rf"{_I}(?: just| keep| really| still)? (?:{_SEEKING}|after|curious|new here|heard|forgot|met|told)"
    r"|we(?:'re|'ve)|(?:should|can|could|might|shall) (?:i|we)|i (?:should|can|could|might)",
    # Whatever the asker means to do with somebody: "who could I collaborate with", "someone to interview".
    r"(?:(?:should|can|could|might) i|i (?:should|can|could|might)"
    r"|(?:(?<=one )|(?<=body )|(?<=person )|(?<=people )|(?<=expert ))to) [a-z]+(?: up| out)?"
    r"(?= (?:with|to|about|on|for|regarding) )",
    rf"(?:{_SPEAKING})(?= (?:about|on|into|upon|with) )|(?:are|am) (?:we|you|i) (?:showing|seeing|talking|looking at)",
    rf"(?:for|ahead of) (?!the ){_OCCASION}|{_I} (?:{_WORKING_ON}) {_OCCASION}",
    r"tomorrow|next (?:week|month)|(?:they|who|that|there|what|it)'(?:ve|d|re|ll)|would|will|can|could|might",
    # The university
    r"(?:(?:across|throughout) )?(?:(?:the|this|our) )(?:whole |entire )?"
    r"(?:college|campus|uni|organi[sz]ation|place|system|records|repository|catalog(?:ue)?|archive|portal)"
    r"|on (?:campus|file|staff|the books)|(?:university|campus|institution)[- ]?wide|in-house|as a whole",
    # Fillers
    r"again|all told|all in all|altogether|already|anyhow|at all|combined|essentially|even|generally|hmm+|just"
    r"|maybe|nothing else|around(?= how )|in general|in particular|specifically|kindly|perhaps|possibly|precisely|presently|really|simply|so|then|u[hm]+|well|yet|-"
    r"|exactly(?! \d)|(?:like|only)(?= [,;] | $)|(?:(?:up )?(?:un)?til|as of|by) (?:now|today)|thus far"
    r"|(?:over|across|in|during|throughout) (?:his|her|their|a) (?:whole |entire )?(?:career|lifetime)"
    r"|(?:to|under) (?:his|her|their|our) (?:name|credit|belt)|lifetime|career|out(?= of | there )",
    # Words that only hold the place of what is asked for
    r"(?:quick|brief|short|rough|basic|general|simple|overall|exact|actual|grand)"
    r"(?= (?:overview|summary|profile|list|count|total|number|idea|look|breakdown|facts|figures?) )"
    r"|where(?= .* stand)|(?:idea|sense|look|picture)(?= of | at )|figures?|numbers|portfolio|activity|levels?"
    r"|(?:right|relevant|suitable|good)(?= (?:person|people|contact) )|phd(?= supervisors? )",
    r"(?:named|listed|appears?|features?)(?= (?:on|in|as) )|attached|associated(?= with )|part(?= of )"
    r"|(?:based|located|employed|found|sitting)(?= (?:in|at|within|under) )|ma[kd]es? up|carry|carries|bears?"
    r"|(?:a lot|lots|much|most|anything|something|everything|more)(?= about )|everything(?= (?:you|we) have )"
    r"|out(?= by | among | across | per )|us|you(?= (?:have|got|know|show|see) )",
)
_COMPILED = [re.compile(f"(?:{pattern}) ") for pattern in _PADDING]
_LINKING = re.compile(f"(?!dr[ae]w\\w* (?:up)?on )(?:{_YIELDING}) ")
_WHO_DOES = re.compile(r"\bwho (?:\w+ )?$")


def padding(words: str, start: int) -> Iterator[int]:
    """Where padding from `start` may end. The words are in lower case, each with a space after it."""
    patterns = list(_COMPILED)
    if _A_FIGURE.search(words) and (" most " in words or not _WHO_DOES.search(words, 0, start)):
        patterns.append(_LINKING)
    ends = [space.end() for space in re.compile(" ").finditer(words, start)]
    for pattern in patterns:
        if found := pattern.match(words, start):
            yield found.end()
            yield from (end for end in ends if end > found.end() and pattern.fullmatch(words, start, end))
