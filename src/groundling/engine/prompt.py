"""The reply's prompt: what stays the same comes first, and the whole fits the model's budget."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from groundling.engine.images import MAX_IMAGES, joined, with_attached
from groundling.engine.memory import MAX_STYLE, MAX_SUMMARY
from groundling.engine.skill import Notes, Section, Skill
from groundling.engine.transcript import transcript
from groundling.engine.turn import Turn
from groundling.engine.welfare.reply import RULE
from groundling.files import wording
from groundling.models.images import with_images
from groundling.models.types import ChatMessage, ImageRefused
from groundling.mued.request import Message, Preference
from groundling.text import as_data, clip, paragraphs, size

WORDING = wording(__file__)
# Shares of what the persona leaves of the budget. Skills and conversation each get what the other leaves.
_CONVERSATION, _SUMMARY, _OVERFLOW = 0.35, 0.15, 0.1
_MESSAGE_OVERHEAD = 30
# Set aside for the fences around data, and for an objection.
_LABELS = 600
# Of a stopped draft, what the model is shown even where the rest has used up the budget.
_LEAST_STOPPED = 300
_LEAST_BUDGET = 1_500
# A language's name or code: up to three words, and no sentence.
_LANGUAGE = re.compile(r"(?:[^\s.:;!?<>]{1,20}(?: |\Z)){1,3}")
_NOTICE = re.compile("|".join(re.escape(f"\n\n{notice}") for notice in WORDING["notices"].values()))


@dataclass(frozen=True)
class Stopped:
    """A draft that may not go out, and why."""

    draft: str
    objection: str


@dataclass(frozen=True)
class Prompt:
    messages: list[ChatMessage]
    # The skills' share and the summary, whose numbers a reply may repeat.
    briefing: list[str]
    cites: bool
    needs_evidence: bool
    # Bytes of the budget that are left.
    spare: int
    notes: list[Notes]
    images_refused: bool = False

    def with_notes(self, turn: Turn, stopped: Stopped | None, *, tools_ended: bool) -> list[ChatMessage]:
        """With what has come up during the turn."""
        system, *rest = self.messages
        room = max(self.spare, _LEAST_STOPPED)
        draft = as_data("stopped draft", clip(stopped.draft, room)) if stopped else ""
        content = paragraphs(
            system["content"],
            WORDING["cite"] if turn.evidence.sources else "",
            WORDING["tools_ended"] if tools_ended else "",
            WORDING["revise"].format(draft=draft, objection=stopped.objection) if stopped else "",
        )
        return [{**system, "content": content}, *rest]

    def without_images(self) -> "Prompt":
        if self.images_refused:
            raise ImageRefused
        return replace(self, messages=with_images(self.messages, lambda _: False), images_refused=True)


async def build_prompt(
    turn: Turn, skills: Sequence[Skill], messages: Sequence[Message], reserved: int
) -> Prompt:
    """`reserved` bytes of the budget are left for tools and their results."""
    preferences, unknown = _preferences(turn.request.user.preference), _unknown_context(turn)
    scope = turn.assistant.scope and WORDING["scope"].format(scope=turn.assistant.scope)
    opening = paragraphs(
        turn.assistant.prompt, scope, WORDING["rules"], RULE if turn.assistant.converses else ""
    )
    taken = reserved + size(opening + preferences + unknown) + _LABELS
    budget = max(turn.models.prompt_bytes - taken, _LEAST_BUDGET)
    summary = clip(turn.carried.summary, min(max(int(budget * _SUMMARY), MAX_SUMMARY), budget // 3))
    spoken = sum(size(message.content) + _MESSAGE_OVERHEAD for message in messages)
    by_skill = await _sections(skills, budget - size(summary) - min(spoken, int(budget * _CONVERSATION)))
    sections, own = by_skill.values(), next(section for skill, section in by_skill.items() if skill.chosen)
    steady = paragraphs(*(section.steady for section in sections))
    changing = paragraphs(*(section.changing for section in sections))

    room, overflow_room = budget - size(steady + changing + summary), int(budget * _OVERFLOW)
    older, recent = _fit(messages, room if spoken <= room else max(room - overflow_room, overflow_room))
    system = paragraphs(
        opening,
        steady,
        unknown,
        preferences,
        summary and as_data("summary of the conversation so far", summary),
        as_data("earlier messages, shortened", transcript(older, overflow_room)) if older else "",
        changing,
    )
    dialogue = _dialogue(recent, [address for section in sections for address in section.images])
    briefing = [steady, changing, unknown, summary]
    return Prompt(
        [{"role": "system", "content": system}, *dialogue],
        briefing,
        own.cites,
        own.needs_evidence,
        room - spoken,
        [section.notes for section in sections if section.notes],
    )


async def _sections(skills: Sequence[Skill], room: int) -> dict[Skill, Section]:
    """The chosen skill gets all the room that the others leave of their equal shares."""
    sections = {skill: await skill.prompt(room // len(skills)) for skill in skills if not skill.chosen}
    room -= sum(size(one.steady + one.changing) for one in sections.values())
    return {skill: sections.get(skill) or await skill.prompt(room) for skill in skills}


def _preferences(preference: Preference) -> str:
    language = preference.language.strip()
    wishes = [
        WORDING["detail"].get(preference.detail),
        WORDING["tone"].get(preference.tone),
        WORDING["language"].format(language=language) if _LANGUAGE.fullmatch(language) else None,
    ]
    if style := preference.conversational_style.strip():
        wishes.append(f"{WORDING['style']}\n{as_data('style', clip(style, 2 * MAX_STYLE))}")
    return " ".join(filter(None, wishes))


def _unknown_context(turn: Turn) -> str:
    unknown = turn.request.context.unknown(labels_only=turn.assistant.secretive)
    lines = [line for line in unknown if not turn.filter.objection(line)]
    return as_data("context", "\n".join(lines)) if lines else ""


def _fit(messages: Sequence[Message], room: int) -> tuple[Sequence[Message], Sequence[Message]]:
    """Split into those that do not fit and those that do. The newest always goes in, cut if need be."""
    *earlier, newest = messages
    newest = newest.model_copy(update={"content": clip(newest.content, room - _MESSAGE_OVERHEAD)})
    room -= size(newest.content) + _MESSAGE_OVERHEAD
    cut = len(earlier)
    while cut and (room := room - size(earlier[cut - 1].content) - _MESSAGE_OVERHEAD) >= 0:
        cut -= 1
    return earlier[:cut], [*earlier[cut:], newest]


def _dialogue(messages: Sequence[Message], figures: Sequence[str]) -> list[ChatMessage]:
    """Alternating turns that begin and end with the user, as the strictest chat templates demand."""
    turns: list[tuple[str, str, list[str]]] = []
    for message in messages:
        role, content = "assistant" if message.role == "ASSISTANT" else "user", message.content
        if role == "assistant":
            # A small model would copy the notice under a reply of its own.
            content = _NOTICE.sub("", content)
        images = list(message.images) if message.role == "USER" else []
        if not content.strip() and not images:
            continue
        if message.role in ("SYSTEM", "TOOL") or (role == "assistant" and not turns):
            role, content = "user", as_data(f"earlier {message.role.lower()} message", content)
        if turns and turns[-1][0] == role:
            _, before, earlier = turns.pop()
            content, images = f"{before}\n\n{content}", earlier + images
        turns.append((role, content, images))
    if not turns or turns[-1][0] != "user":
        turns.append(("user", WORDING["no_message"], []))

    dialogue: list[ChatMessage] = []
    room = MAX_IMAGES
    for role, content, images in reversed(turns):
        dialogue.insert(0, {"role": role, "content": with_attached(content, images, room)})
        room = max(room - len(images), 0)
    if figures:
        # Only a user's message can hold images.
        dialogue[0]["content"] = joined(with_attached(WORDING["figures"], figures), dialogue[0]["content"])
    return dialogue
