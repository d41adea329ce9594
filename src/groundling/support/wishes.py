"""Reading a new request with no model: its intent by the classifier, its values, and what is left over."""

import re

from groundling.support import phrases, unread
from groundling.support.backend import Backend
from groundling.support.filling import Filler
from groundling.support.intents.cache import Classifiers
from groundling.support.intents.classifier import Ranking
from groundling.support.moves import Bearing, Start, Wish
from groundling.support.names import own_item_in
from groundling.support.procedures.checks import tools_of
from groundling.support.procedures.choosing import words_of
from groundling.support.procedures.dates import today
from groundling.support.procedures.format import Procedure
from groundling.support.procedures.hedges import is_hedged, stretches
from groundling.support.prospects import sure_to_be_refused
from groundling.support.state import Dialogue, Task
from groundling.threads import in_lane

# The classifier's confidence: to act on an intent, to find one in part of a message, and to suggest one.
SURE, VERY_SURE, LIKELY = 0.5, 0.7, 0.15
_REMARKS = 4


class Wishes:
    def __init__(self, backend: Backend, dialogue: Dialogue, examples: tuple[tuple[str, str], ...]) -> None:
        self._backend = backend
        self._dialogue = dialogue
        self._examples = examples

    async def rank(self, *texts: str) -> list[Ranking]:
        resources, turn = self._backend.turn.resources, self._backend.turn
        rankings = await in_lane(
            "support", lambda: resources.get(Classifiers).rank_all(self._examples, texts)
        )
        best = rankings[0]
        turn.trace.note(
            "intent", "Read the request", intent=best.intent, confidence=round(best.confidence, 3)
        )
        return rankings

    async def start(
        self, requests: list[tuple[str, str]], message: str, *, certain: bool = True, follows: bool = False
    ) -> Start:
        """`requests` has each intent with the words that ask for it. `certain` is the classifier's view."""
        wishes = [await self.wish(intent, text) for intent, text in requests]
        left = any(wish.left for wish in wishes)
        bearing: Bearing = "whole" if certain and not left and not is_hedged(message) else "sure"
        named = any(one.value or one.among for wish in wishes for one in wish.readings.values())
        if not follows and not is_personal(message) and not named:
            # "Is a formula sheet available?" only sounds like a question about a product.
            if phrases.is_question(message) and bearing != "whole":
                bearing = "none" if left else "possible"
            elif left:
                bearing = "possible"
        return Start(wishes, replaces(message), bearing=bearing)

    async def beside_a_denial(self, text: str) -> str | None:
        """The question in "I don't want to cancel it, just tell me where it is"."""
        procedures = self._backend.procedures
        denied = {part for one in procedures.values() if one.confirms for part in unread.forbidden(text, one)}
        if not denied or not (rest := " ".join(part for part in stretches(text) if part not in denied)):
            return None
        (ranking,) = await self.rank(rest)
        asks = not ranking.abstains and ranking.confidence >= SURE and not procedures[ranking.intent].confirms
        return ranking.intent if asks else None

    async def better_reading(self, ranking: Ranking, text: str) -> str | None:
        """Of the two likeliest changes, the one that the words and the records settle on, if they do."""
        pair = [self._backend.procedures[one.intent] for one in ranking.candidates[:2]]
        if ranking.abstains or len(pair) < 2 or not all(one.confirms for one in pair):
            return None
        first, second = [await self.wish(one.intent, text) for one in pair]
        left, also_left = first.left, second.left
        # "Default" means nothing to a change of an order's address, and is in the other's title.
        strange = words_of(" ".join(unread.strange(" ".join(left), pair[0])))
        if strange & words_of(pair[1].title) and not set(left) & set(also_left):
            return second.intent
        # "Tea Club" means nothing to the cancellation of an order, and names a record for the other.
        if (
            left
            and not also_left
            and not first.readings
            and any(one.value for one in second.readings.values())
        ):
            return second.intent
        if ranking.confidence >= VERY_SURE or ranking.candidates[1].confidence < LIKELY or left != also_left:
            return None
        # "Swap the kettle" is an exchange or a change of items, as the order's status has it.
        alike = words_of(pair[0].title) & words_of(pair[1].title)
        named = [one for one in pair if words_of(one.title.split()[0]) & words_of(text)]
        if not alike or named or first.readings.keys() != second.readings.keys():
            return None
        possible = [one.intent for one in (first, second) if not await self._refused(one)]
        return possible[0] if len(possible) == 1 else None

    async def for_an_own_item(
        self, text: str, ranking: Ranking, wish: Wish | None, has_rule: bool
    ) -> list[str]:
        """The intents to offer for a message that names a thing in the user's records, and is not read.

        There are none if `wish` is about those records already, or if nothing that is seems likely.
        """
        backend, unsure = self._backend, ranking.abstains or ranking.confidence < SURE
        if not backend.customer or (wish and not wish.left and not unsure):
            return []
        if (wish and not backend.procedures[wish.intent].public) or phrases.holds(text, "rules"):
            return []
        if not (named := await own_item_in(backend, text)):
            return []
        # No examples can name every item, so "my kettle" is also ranked as "my order".
        guesses, renamed = [*ranking.candidates], named.with_name(named.noun)
        firm = has_rule or (wish and not (unsure and wish.left))
        if f"my {named.noun}" in renamed or not firm:
            # That word sways the ranking, so it must suggest no change, nor lightly displace an answer.
            needed, (again,) = VERY_SURE if firm else LIKELY, await self.rank(renamed)
            asking = (one for one in again.candidates if not backend.procedures[one.intent].confirms)
            guesses += [one for one in asking if one.confidence >= needed]
        guesses.sort(key=lambda one: -one.confidence)
        own = [one.intent for one in guesses if one.intent in named.intents and one.confidence >= LIKELY]
        others = [wish.intent] if wish else [one.intent for one in guesses if one.confidence >= LIKELY]
        return list(dict.fromkeys([*own[: 1 if wish else 2], *others]))[:2] if own else []

    def for_the_last_record(self, text: str) -> str | None:
        """ "Cancel it" is about an order or a subscription, whichever the last request was about."""
        last = self._backend.procedures.get(self._dialogue.last_intent)
        if not last or not phrases.holds(text, "pronouns"):
            return None
        fitting = [
            one.intent
            for one in self._backend.procedures.values()
            if one.confirms
            and unread.meaningful(text) == unread.meaningful(one.title.split()[0]) != set()
            and any(slot.source in tools_of(last) for slot in one.required_data)
        ]
        return fitting[0] if len(fitting) == 1 else None

    async def several(self, text: str) -> list[tuple[str, str]]:
        """The requests in a message's parts. A part that is none belongs to the one before it."""
        requests: list[tuple[str, str]] = []
        before, parts = "", phrases.clauses(text)[:_REMARKS]
        for part, ranking in zip(parts, await self.rank(*parts) if parts[1:] else (), strict=False):
            # "It never arrived" is the reason for a request, and not one of its own.
            named = not ranking.abstains and unread.acts(part, self._backend.procedures[ranking.intent])
            worded = not ranking.abstains and (
                named or phrases.is_question(part) or phrases.holds(part, "wanting")
            )
            asks = worded and ranking.confidence >= (SURE if named else VERY_SURE)
            if asks and not (requests and requests[-1][0] == ranking.intent):
                requests.append((ranking.intent, before + part))
                before = ""
            elif requests:
                requests[-1] = (requests[-1][0], f"{requests[-1][1]} and {part}")
            else:
                before += f"{part}. "
        return requests

    async def _refused(self, wish: Wish) -> bool:
        backend, procedure = self._backend, self._backend.procedures[wish.intent]
        facts = {"customer": backend.customer, "today": today().isoformat()}
        for name, reading in wish.readings.items():
            if reading.value and procedure.slot(name).type == "record":
                return bool(await sure_to_be_refused(backend, procedure, facts, name, [reading.value], 1))
        return False

    async def wish(self, intent: str, text: str) -> Wish:
        backend, procedure = self._backend, self._backend.procedures[intent]
        refers, tentative = phrases.holds(text, "pronouns"), phrases.wonders(text)
        if not (procedure.public or backend.customer) or not await backend.equip(procedure):
            return Wish(intent, left=(text,) if unread.strange(text, procedure) else ())
        filler = Filler(backend, procedure, Task(intent=intent))
        readings = await filler.read(text, self._dialogue.recent)
        left, doubt = filler.unread(), filler.objection()
        if procedure.confirms and not doubt:
            doubt = unread.quoted(
                await self._without_reasons(left, text, procedure, SURE if filler.listed else LIKELY)
            )
        if doubt:
            doubt.central = filler.listed or len(left) >= len(stretches(phrases.without_courtesy(text)))
        return Wish(
            intent, readings, doubt, refers, tentative, left=tuple(left or ([doubt.words] if doubt else []))
        )

    async def _without_reasons(
        self, left: list[str], text: str, procedure: Procedure, needed: float
    ) -> list[str]:
        """A statement such as "it arrived broken" is a reason if, by itself, it suggests the same request."""
        if not left or len(left) > _REMARKS or len(left) >= len(stretches(text)):
            return left

        def is_reason(part: str, ranking: Ranking) -> bool:
            asks = unread.acts(part, procedure) or phrases.is_question(part)
            likely = any(
                one.intent == procedure.intent and one.confidence >= needed for one in ranking.candidates
            )
            return likely and not asks and not is_hedged(part) and not re.search(r"\d", part)

        rankings = await self.rank(*left)
        return [part for part, ranking in zip(left, rankings, strict=True) if not is_reason(part, ranking)]


def is_personal(text: str) -> bool:
    """Whether it may be about a record of the user's own."""
    return phrases.holds(text, "own") or any(map(str.isdigit, text))


def replaces(text: str) -> bool:
    """Whether a new request is in place of the open one, and not beside it."""
    first = next(iter(stretches(text)), "")
    if phrases.is_no(first) or phrases.is_never_mind(first, "cancel"):
        return True
    return phrases.holds(text, "replacing") and "?" not in text
