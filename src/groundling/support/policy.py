"""Whether a message is a question that the policies answer, and with which passages."""

import re

from groundling.support import phrases, unread
from groundling.support.backend import Backend
from groundling.support.moves import Wish
from groundling.support.names import named_in, strange_words
from groundling.support.procedures.choosing import words_of
from groundling.support.procedures.format import Procedure, Retrieval
from groundling.support.procedures.hedges import CONDITION, DELAY
from groundling.support.wishes import is_personal
from groundling.tools.tool import Source

_QUOTED = 2
# A further passage is quoted if it is this relevant, against the best.
_NEARLY = 0.9


async def answering_passages(backend: Backend, text: str, wish: Wish | None) -> list[Source]:
    """`wish` is what the classifier would run. A passage displaces it by explaining words that it cannot."""
    about_rules = phrases.holds(text, "rules")
    question = " ".join(filter(phrases.is_question, phrases.clauses(text))) or text
    if not about_rules and not (phrases.is_question(question) and unread.meaningful(question)):
        return []
    sure = backend.procedures[wish.intent] if wish else None
    if wish and not (about_rules and phrases.is_question(question)) and _has_own_values(backend, wish):
        return []
    # A greeting or a remark around the question can leave every passage short of relevant.
    found = await backend.passages(text) or await backend.passages(question)
    named = await named_in(backend, question, backend.procedures)
    rest = named.with_name("") if named else question
    if named and not found:
        # A rule for all products names none, so "kettle" only makes its passage seem less relevant.
        topic = " ".join(word for word in rest.split() if words_of(word) & backend.heading_words)
        found = await backend.passages(rest) or await backend.passages(topic)
    if not sure:
        return best_of(found)
    if found and _answers_with(sure, found[0]):
        return []
    # "What happens if…" and "Can I cancel after…" are about a case that the user only supposes.
    unknown = " ".join(unread.strange(rest, sure))
    visitor = sure.confirms and not (sure.public or backend.customer or is_personal(question))
    supposes = phrases.wonders(question) and (visitor or re.search(f"{CONDITION}|{DELAY}", unknown))
    explained = found and not is_personal(question) and _explains(found[0], rest, sure)
    if about_rules or (supposes and (found or sure.confirms)) or explained:
        return _quoted_by(sure, found, backend) or best_of(found)
    return []


def best_of(found: list[Source]) -> list[Source]:
    return [one for one in found[:_QUOTED] if (one.score or 0) >= _NEARLY * (found[0].score or 0)]


def _has_own_values(backend: Backend, wish: Wish) -> bool:
    """A product that was searched for is nobody's own."""
    procedure = backend.procedures[wish.intent]
    given = (
        procedure.slot(name) for name, one in wish.readings.items() if one.among or one.words or one.value
    )
    return any(slot.type not in ("list", "text") and not backend.searches(slot) for slot in given)


def _explains(passage: Source, text: str, procedure: Procedure) -> bool:
    """ "What are the shipping costs?" sounds like the price of a product, but names a section."""
    heading, title = words_of(passage.section or ""), words_of(procedure.title)
    left = words_of(" ".join(unread.strange(text, procedure))) | (strange_words(text, procedure) & heading)
    return bool(left & (heading | words_of(passage.text))) or (
        heading <= words_of(text) and not heading <= title
    )


def _answers_with(procedure: Procedure, passage: Source) -> bool:
    """A procedure that begins with this passage, and asks nothing of anyone, is itself the answer."""
    first = procedure.steps[0]
    asks = procedure.confirms or not all(one.optional for one in procedure.required_data)
    return procedure.public and not asks and isinstance(first, Retrieval) and first.section == passage.section


def _quoted_by(procedure: Procedure, found: list[Source], backend: Backend) -> list[Source]:
    """The rules for a request are those that its own procedure quotes, beside the best that was found."""
    own = [one for one in found if one.section in _sections(procedure)]
    if not found:
        return [one for heading in _sections(procedure)[:_QUOTED] if (one := backend.section(heading))]
    return own[:1] + [one for one in found[:1] if own and one is not own[0]]


def _sections(procedure: Procedure) -> list[str]:
    headings = (step.section for step in procedure.steps if isinstance(step, Retrieval) and step.section)
    return list(dict.fromkeys(headings))
