"""The fixed phrases of a conversation. They are read by rule, so no classifier or model can say yes."""

import re
from collections.abc import Iterable

from groundling.courtesy import FAREWELL, GREETING, THANKS
from groundling.files import wording

WORDING = wording(__file__)
_YES, _NO, _PLEASE = ("|".join(WORDING["abroad"][key]) for key in ("agree", "refuse", "polite"))

_POLITE = rf"please|pls|plz|{THANKS}|{_PLEASE}"
_FILLER = rf"{_POLITE}|ok(?:ay)?|oh|ah|um+|well|actually|sorry|great|perfect|then|now|just|and|so|{GREETING}"
_COURTESY = rf"{_FILLER}|there|i see|got it|for (?:your|the) help|good (?:\w+ing|afternoon|day)"
_SIGNING_OFF = (
    r"(?:kind |best )?regards|many thanks|in advance|for your time|have a \w+ day|(?:good ?)?bye"
    r"|dear (?:sir|madam|team)(?: or madam)?"
)
_AGREE = (
    r"y|yes+|yeah|yea|yep|yup|sure(?: thing)?|certainly|absolutely|definitely|of course|correct|affirmative"
    r"|(?:i )?(?:confirm|agree|accept|approve)(?: it| that)?|confirmed|agreed|accepted|approved"
    r"|go (?:ahead|on|for it)|(?:lets )?do (?:it|that|so)|please do|proceed|(?:im|i am) sure"
    r"|(?:that is|thats) (?:all )?(?:right|correct|fine|the one)|exactly"
    rf"|(?:that |it |all )?(?:sounds|looks) (?:good|right|great|fine)|(?:thats|that is) what i want|{_YES}"
)
_REFUSE = (
    r"n|no+|nope|nah|negative|reject|decline|not (?:now|yet|really|today)|no (?:need|way)"
    r"|(?:i )?(?:dont|do not)(?: do (?:it|that)| want (?:to|that|it))?|i (?:guess|think|suppose) not"
    r"|(?:id |i would )?rather not|better not|i dont think so"
    r"|keep (?:it|that|my \w+|the \w+)|leave it(?: as it is)?"
    rf"|{_NO}"
)
_DROP = (
    r"never ?mind(?: that)?|nvm|forget (?:it|that|about (?:it|that))|scratch that|leave it|drop it|stop|abort"
    r"|quit|start (?:over|again)|(?:ive |i have |i )?changed my mind|(?:it )?doesnt matter|dont bother"
)
_DONE = (
    r"(?:im |i am |were |we are )?all (?:set|good|done|sorted)|(?:im|i am) (?:done|good|fine|finished)"
    r"|(?:thats|that is|thatll be|that will be|that was) (?:all|everything)(?: i needed| for (?:now|today))?"
    r"|thats it|nothing (?:else|more)|no more questions|(?:good ?)?bye"
    r"|thank(?:s| you) (?:anyway|all the same)"
)
_REPEAT = (
    r"(?:(?:can|could|would) you (?:please )?)?(?:say (?:that|it) again|repeat(?: that| it| the question"
    r"| yourself)?)|come again|pardon(?: me)?|what(?: was that| did you(?: just)? say)?|huh|one more time"
    r"|i didnt (?:catch|get|hear) that"
)
_PERSON = r"human(?: being)?|person|agent|someone|somebody|operator|staff"
_FOR_A_PERSON = r"i|id|can|could|let|me|want|need|would|like|get|give|speak|talk|chat|to|with|an?|real|live"
_ASKS = r"what|whats|where|wheres|when|which|who|whose|why|how|(?:is|are|do|does|did|can|could|will|has|may)"
_TELL = r"tell me|explain|define|describe|summari[sz]e|list|find"
_OPENING = rf"^(?:(?:{_FILLER}|wait|but|also|first|no|yes|btw|by the way|before that|hold on) )*"
_DETERMINERS = ("a", "an", "the", "my", "your", "this", "that", "to", "of")
_LONGEST = 200


def words(text: str) -> str:
    return " ".join(re.findall(r"\w+", re.sub("['’]", "", text.casefold())))


def _made_of(text: str, needed: str, allowed: str = _FILLER) -> bool:
    """Whether the whole message is these phrases, with at least one that is needed."""
    if len(text) > _LONGEST:
        return False
    left, seen = f"{words(text)} ", False
    while left:
        if found := re.match(f"(?:{needed}) ", left):
            seen = True
        elif not (found := re.match(f"(?:{allowed}) ", left)):
            return False
        left = left[found.end() :]
    return seen


def is_ok(text: str) -> bool:
    """It agrees to what the user asked for, and otherwise only acknowledges."""
    return (
        bool(re.fullmatch(r"(?:ok(?:ay)?|alright|all right|fine)(?: please| then)?", words(text)))
        or text == "👍"
    )


def insists(text: str) -> bool:
    """As "go ahead anyway" does."""
    return _made_of(text, "anyway|regardless|all the same", rf"{_FILLER}|{_AGREE}")


def hesitates(text: str) -> bool:
    """It says nothing about what is to be done."""
    return not words(text) or _made_of(
        text, rf"{_FILLER}|{_AGREE}|h+m+|maybe|perhaps|wait|hold on|not sure|cancel"
    )


def is_yes(text: str, request: Iterable[str] = (), ids: Iterable[str] = ()) -> bool:
    """It may repeat the request, as "yes, cancel order 17" does, and may add nothing to it.

    `request` holds the words for the action and its objects, and `ids` the records that were described.
    """
    if re.search(r"[^\w\s.,!¡。，'’#👍-]|\.\.", text):
        return False
    if is_ok(text):
        return True
    own = (
        "|".join(word for one in request for word in words(one).split() if word not in _DETERMINERS) or "pass"
    )
    record = "|".join(filter(None, map(words, ids))) or "it"
    action = rf"(?:{own})(?: (?:{own}|{record}|{'|'.join(_DETERMINERS)}|it|me|one|on))*"
    echo = (
        rf"{action}|{record}|(?:that|this) one|i (?:do|would)|(?:i want|id like|i would like) (?:to|that)|now"
    )
    # "Correct the address" and "confirm the order" ask for something.
    if re.search(r"\b(?:correct|confirm) (?!please|thank|and |go |yes|it$|that$)", words(text)):
        return False
    return _made_of(text, rf"{_AGREE}|ok(?:ay)? {action}", rf"{_POLITE}|ok(?:ay)?|great|perfect|and|{echo}")


def is_no(text: str, title: str = "") -> bool:
    verb = re.escape((words(title).split() or ["pass"])[0])
    refusal = rf"(?:i )?(?:dont|do not) (?:want to )?{verb}(?: it| that| (?:the|my) \w+)?|{_REFUSE}"
    return _made_of(text, refusal, rf"{_FILLER}|{_DROP}")


def is_never_mind(text: str, title: str = "") -> bool:
    """ "Cancel that" ends a request, unless the request is to cancel something."""
    cancel = "" if "cancel" in title.lower() else r"|cancel(?: that| this| (?:the|my|this) request)?"
    return _made_of(text, _DROP + cancel, rf"{_FILLER}|no")


def is_all_set(text: str) -> bool:
    return _made_of(text, _DONE, rf"{_FILLER}|no|nope|i think|for (?:your|the) help")


def is_repeat(text: str) -> bool:
    return _made_of(text, _REPEAT) or text.lower() == "sorry?"


def is_for_a_person(text: str) -> bool:
    """Replies say "ask me for a person", so that works whatever the classifier was trained on."""
    return _made_of(text, _PERSON, rf"{_FILLER}|{_FOR_A_PERSON}")


def is_courtesy(text: str) -> bool:
    return _made_of(text, _COURTESY)


def without_courtesy(text: str) -> str:
    """Without the greetings before it and the thanks after it."""
    parts = re.split(r"(?<=[.,;!?])\s+", text)
    said = [at for at, part in enumerate(parts) if not _made_of(part, rf"{_COURTESY}|{_SIGNING_OFF}")]
    return " ".join(parts[said[0] : said[-1] + 1]).rstrip(",;") if said else ""


def is_thanks(text: str) -> bool:
    return bool(re.search(rf"\b(?:{_POLITE}|ty|{FAREWELL})\b", words(text)))


def is_question(text: str) -> bool:
    return text.endswith("?") or bool(re.match(rf"{_OPENING}(?:{_ASKS}|{_TELL}) (?!not\b)", words(text)))


def holds(text: str, kind: str) -> bool:
    """Whether it has one of the words of that kind in `wording.yaml`."""
    return not set(WORDING["words"][kind].split()).isdisjoint(words(text).split())


def wonders(text: str) -> bool:
    """Whether it asks about something, where "could you…" asks for it."""
    return (is_question(text) or "?" in text) and not re.search(
        r"\b(?:can|[cw]ould|will) y?o?u\b", words(text)
    )


def follows_up(text: str) -> bool:
    """As "and the kettle?" and "what about order 17?" do."""
    return bool(re.fullmatch(r"(?:and|what about|how about)(?: \w+){1,6}", words(text)))


def clauses(text: str) -> list[str]:
    """The parts that could each be a request."""
    sentence = r"(?<=[a-z\d]{3})[.?!;]+\s+(?:(?:and|also|then),? )*"
    joint = rf"{sentence}|,? (?:and|then|plus)(?: also| then)?,? |, also,? "
    return [part for part in re.split(joint, text, flags=re.IGNORECASE) if part.strip()]
