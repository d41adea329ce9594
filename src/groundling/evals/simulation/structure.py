"""Whether a conversation went as its goal expects."""

import json
import re
from collections import Counter
from itertools import pairwise

from groundling.evals.simulation.blanks import filled
from groundling.evals.simulation.format import Expect, Goal
from groundling.evals.simulation.transcript import Findings, Transcript


def judge_structure(transcript: Transcript, goal: Goal, assistant: str) -> Findings:
    """A conversation that broke off, or was held with the wrong assistant, fails once, as `answered`."""
    expect, turns = goal.expect, transcript.turns
    # A function that lacks the assistant answers with its default.
    other = turns[0].metadata.get("assistant") or assistant
    if problem := transcript.error or (other != assistant and f"{other} answered, not {assistant}"):
        return {"answered": problem}
    findings = {"answered": ""}
    if goal.intent:
        intent = turns[0].metadata.get("intent") or "oos"
        findings["intent"] = "" if intent == goal.intent else f"read as {intent}, not {goal.intent}"
    if any(turn.move in ("accept", "reject") for turn in turns):
        findings["decisions"] = _decisions(transcript)
    if expect.outcome:
        wrong = f"ended as {turns[-1].outcome}, not {' or '.join(expect.outcome)}"
        findings["outcome"] = "" if turns[-1].outcome in expect.outcome else wrong
    if expect.tools:
        called = [call.get("tool") for turn in turns for call in turn.calls]
        findings["tools"] = "; ".join(f"{tool} was not called" for tool in expect.tools if tool not in called)
    if transcript.watched and (expect.changes is not None or expect.stored):
        findings["records"] = _records(transcript, expect)
    if expect.says or expect.never_says:
        findings["wording"] = _wording(transcript, expect)
    if expect.cites is not None:
        findings["sources"] = _sources(transcript, expect.cites)
    return findings


def _decisions(transcript: Transcript) -> str:
    for asked, turn in pairwise(transcript.turns):
        if turn.move in ("accept", "reject") and turn.pending == asked.pending:
            return f"'{turn.said}' was not taken as a decision"
    return ""


def _records(transcript: Transcript, expect: Expect) -> str:
    changed = {(change.kind, change.id): change for turn in transcript.turns for change in turn.changes}
    counts = Counter(kind for kind, _ in changed)
    if expect.changes is not None and counts != Counter({**expect.changes}):
        return f"changed {dict(counts) or 'nothing'}, not {expect.changes or 'nothing'}"
    stored = json.dumps([[one.id, one.record] for one in changed.values()], ensure_ascii=False).casefold()
    wanted = (filled(text, transcript.facts) for text in expect.stored)
    return "; ".join(f"no changed record holds '{text}'" for text in wanted if text.casefold() not in stored)


def _wording(transcript: Transcript, expect: Expect) -> str:
    facts = {name: re.escape(value) for name, value in transcript.facts.items()}

    def said(pattern: str) -> bool:
        return any(re.search(filled(pattern, facts), turn.reply, re.IGNORECASE) for turn in transcript.turns)

    missing = [f"no reply matches '{pattern}'" for pattern in expect.says if not said(pattern)]
    return "; ".join([*missing, *(f"a reply matches '{one}'" for one in expect.never_says if said(one))])


def _sources(transcript: Transcript, cites: bool | str) -> str:
    cited = [str(source.get("source")) for turn in transcript.turns for source in turn.sources]
    if isinstance(cites, str):
        source = filled(cites, transcript.facts)
        return "" if any(source in one for one in cited) else f"{source} was not cited"
    if bool(cited) == cites:
        return ""
    return f"{cited[0]} was cited" if cited else "nothing was cited"
