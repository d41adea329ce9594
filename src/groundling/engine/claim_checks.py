"""What a draft that cites must pass: agreement in code, then a review of each claim."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from groundling.engine.evidence import LONGEST_RESULT
from groundling.engine.grounding.agreement import disagreement
from groundling.engine.grounding.claims import Claim, Sentence, claims_of, sentences_of
from groundling.engine.grounding.statements import WORDING
from groundling.engine.skill import Review
from groundling.engine.transcript import transcript
from groundling.engine.turn import Turn
from groundling.text import as_data, clip, fit, paragraphs, size

_RECENT = 20
_LONGEST_SHOWN, _LEAST_ROOM, _FENCES, _LOOKS_BACK = 1_000, 1_000, 80, 3


class Verdict(BaseModel):
    answer: Literal["yes", "no"]
    claim: int | None = Field(None, description=WORDING["first_wrong"])


class Grounding:
    def __init__(self, turn: Turn, *, every_sentence: bool) -> None:
        self._turn, self._every_sentence = turn, every_sentence
        evidence = turn.evidence
        self._results = [*evidence.facts, *(one.result.text for one in evidence.observations)]
        asked = [one.content for one in turn.request.messages[-_RECENT:] if one.role == "USER"]
        given = (*asked, turn.carried.summary, *evidence.topics, *self._results)
        self._given = "\n".join(clip(text, LONGEST_RESULT) for text in given)

    async def objection(self, draft: str) -> str | None:
        for claim in self._claims(draft):
            if found := disagreement(claim, self._given):
                return _objection(
                    found.kind, claim.text, [found.sentence] if found.sentence else claim.support
                )
        return None

    def review(self) -> Review[Verdict]:
        return Review("claims", WORDING["review"], Verdict, self._case, self._judge)

    def _claims(self, draft: str) -> list[Claim]:
        return claims_of(draft, self._turn.evidence.passages, every_sentence=self._every_sentence)

    def _case(self, draft: str, room: int) -> str | None:
        """The claims are never cut: what the reviewer has not seen would go out unreviewed."""
        if not (claims := self._claims(draft)):
            return None
        asked = transcript(self._turn.request.messages[-_LOOKS_BACK:], _LONGEST_SHOWN, longest_line=500)
        asked = paragraphs(clip(" ".join(self._turn.evidence.topics[:1]), _LONGEST_SHOWN), asked)
        # Claims in a row that rest on the same text are shown under one copy of it.
        loose = {n for claim in claims if not (claim.is_close and claim.is_covered) for n in claim.sources}
        shown = [_grounds(claim, loose) for claim in claims]
        shown = [text if not n or text != shown[n - 1] else "" for n, text in enumerate(shown)]
        room -= size(asked) + sum(size(claim.text) + _FENCES for claim in claims)
        results, *shown = fit([paragraphs(*self._results), *shown], max(room, _LEAST_ROOM))
        # Next to the claims, since a short answer means little without its question.
        asked = as_data("what the claims reply to", asked)
        pairs = (
            paragraphs(text and as_data("source", text), asked * (n == 1), as_data(f"claim {n}", claim.text))
            for n, (text, claim) in enumerate(zip(shown, claims, strict=True), 1)
        )
        return paragraphs(
            results and as_data("tool results, a source for every claim", results),
            *pairs,
            WORDING["question"],
        )

    def _judge(self, draft: str, verdict: Verdict) -> str | None:
        if verdict.answer == "yes":
            return None
        claims = self._claims(draft)
        meant = [claim for n, claim in enumerate(claims, 1) if n == verdict.claim] or claims
        support = dict.fromkeys(sentence for claim in meant for sentence in claim.support)
        return _objection("review", " ".join(claim.text for claim in meant), list(support))


def _grounds(claim: Claim, loose: set[int]) -> str:
    """Its sentences among their neighbours, which hold what "it" means and the exceptions to a rule.

    A `loose` source is shown whole: words do not show which sentences a paraphrase or translation rests on.
    """
    texts = []
    for index, source in claim.sources.items():
        sentences = sentences_of(index, source.text)
        near = {
            place
            for one in claim.support
            if one.index == index
            for place in (_opening(sentences, one.place), one.place - 1, one.place, one.place + 1)
        }
        if index in loose:
            texts.append(f"{source.label}\n{source.text}")
        elif near:
            kept = (one.text if one.place in near else "… " * (one.place - 1 in near) for one in sentences)
            texts.append(f"{source.label}\n{''.join(kept)}")
    return paragraphs(*texts)


def _opening(sentences: Sequence[Sentence], place: int) -> int:
    """Where the paragraph, list or table begins, which names its subject or its columns."""
    while place and not sentences[place - 1].text.endswith("\n\n"):
        place -= 1
    return place


def _objection(kind: str, claim: str, sentences: Sequence[Sentence]) -> str:
    said = " ".join(f"[{one.index}] {one.text.strip()}" for one in sentences)
    return str(WORDING["objection"]).format(
        problem=WORDING["problems"][kind],
        claim=as_data("claim", clip(claim, _LONGEST_SHOWN)),
        sentences=said and as_data("its source", clip(said, _LONGEST_SHOWN)),
    )
