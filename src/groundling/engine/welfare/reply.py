"""What a student at risk is told. Code writes it, so that the contact is never reworded or left out."""

import unicodedata

from groundling.files import wording
from groundling.text import paragraphs

WORDING = wording(__file__)
RULE: str = WORDING["rule"]


def help_reply(contact: str | None, message: str, reported: str, preferred: str) -> str:
    """In the message's `reported` language, or else the user's `preferred` one."""
    reply = _in_language(contact, reported or preferred)
    # A weak model may name any language, and help that cannot be read is none.
    if _script(reply[0]) in {_script(letter) for letter in set(message) if letter.isalpha()}:
        return reply
    return paragraphs(*dict.fromkeys([_in_language(contact, preferred), reply]))


def _in_language(contact: str | None, language: str) -> str:
    words = WORDING["replies"].get(language.strip().lower()[:2]) or WORDING["replies"]["en"]
    where = paragraphs(words["contact"], contact) if contact else words["general"]
    return paragraphs(words["care"], where, words["urgent"])


def _script(letter: str) -> str:
    """Such as LATIN, ARABIC or CJK."""
    return unicodedata.name(letter, "").partition(" ")[0]
