"""The answer key: every form in which an exercise gives each of its answers, and what it gives openly."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from groundling.markdown import pieces, sentences
from groundling.maths.compare import equal, is_worked_out, samples
from groundling.maths.compound import intervals
from groundling.maths.scan import Side, chains
from groundling.maths.tree import Node, as_typed, literal, number, renamed, symbols, walk
from groundling.tutor.asked import names_asked
from groundling.tutor.briefing import quoted_task
from groundling.tutor.exercise import Exercise, Part
from groundling.tutor.lettered import option_list
from groundling.tutor.mentions import Mention, mentions
from groundling.tutor.phrases import is_short, stems
from groundling.tutor.programs import code_in
from groundling.tutor.secret import INEQUALITY, READ_UP_TO, VERDICTS, Form, Secret, from_area, is_decimal

_ASKS_FOR_A_SET = re.compile(r"\b(?:interval|domain|range|inequality)\b", re.IGNORECASE)
# To the platform's grader these may be constants. In an exercise on beams or circuits they are not.
_GRADERS_CONSTANTS = {"I": "i", "E": "e"}
_OPTION_MARK = re.compile(r"\A\W*\w[.)]\**\s")
_LISTED = re.compile(r"[\s$]*(?:or|and)[\s$]*")
_PROVES = re.compile(r"\b(?:prove|show that)\b", re.IGNORECASE)
_EXPLAINS = re.compile(r"\b(?:explain|justify|discuss|describe|why)\b", re.IGNORECASE)
_KEPT_KEYS = 32


class AnswerKey:
    def __init__(self, exercise: Exercise) -> None:
        texts = [exercise.content, *(text for part in exercise.parts for text in _wording(part))]
        self.question = [text[:READ_UP_TO] for text in texts if text]
        # Quoted whole, these give nothing away.
        wording = [exercise.content, *(part.content for part in exercise.parts)]
        public = [*wording, *(option_list(one)[0] for one in wording), *map(quoted_task, exercise.parts)]
        self.public = [one for one in public if len(one) <= READ_UP_TO]
        # A question that lists its options does not thereby give the true one's words away.
        options = {text for part in exercise.parts for area in part.areas for text, _ in area.options}
        lines = (line for text in self.question for line in text.splitlines())
        asked = (line for line in lines if _OPTION_MARK.sub("", line).strip() not in options)
        self.question_stems = [stem for line in asked for stem in stems(line)]
        self.given = {mention.tree for text in self.question for mention in mentions(text)}
        self.given_values = {samples(tree)[0] for tree in self.given if is_decimal(tree)}
        parts = [*exercise.parts, exercise.unplaced]
        self.secrets = [secret for part in parts for secret in self._secrets(part, exercise.content)]
        for part in parts:
            self._read_pairs(part, exercise.content)
            self._add_unrounded(part)
        self._read_letters([*self.question, *(step[:READ_UP_TO] for part in parts for step in part.solution)])
        self._steps = {part.letter: part.tutorial + part.solution for part in exercise.parts}
        self._on_the_way: dict[str, set[Any]] = {}
        # Ladders by part. They are the costliest thing to work out.
        self.ladders: dict[str, list[str]] = {}
        # Whether a text leaks, by all that `AnswerCheck` knows besides this key.
        self.verdicts: dict[tuple[Any, ...], bool] = {}

    @cached_property
    def given_equations(self) -> set[tuple[str, ...]]:
        return {tuple(side.key for side in chain) for text in self.question for chain in chains(text)}

    def is_given(self, tree: Node) -> bool:
        return tree in self.given or (is_decimal(tree) and samples(tree)[0] in self.given_values)

    def is_on_the_way(self, tree: Node, part: str) -> bool:
        """Whether the teacher's own steps for the part pass through this value."""
        if part not in self._on_the_way:
            found = (
                mention.tree for step in self._steps.get(part, []) for mention in mentions(step[:READ_UP_TO])
            )
            self._on_the_way[part] = {samples(one) for one in found if is_worked_out(one)}
        return samples(tree) in self._on_the_way[part]

    def _add_unrounded(self, part: Part) -> None:
        """A solution's 33.98 gives a key of 34 away. A key of one digit has too many such neighbours."""
        for secret in self.secrets:
            key = literal(secret.forms[0].tree) if secret.part == part.letter and secret.forms else None
            if not key or secret.is_compound or abs(key.value) < 10 * key.step:
                continue
            for one in (one for step in part.solution[-2:] for one in self._results(step[-READ_UP_TO:])):
                written = literal(one.tree)
                if (
                    written
                    and written.value != key.value
                    and written.rounds_to(key)
                    and not self.is_given(one.tree)
                ):
                    secret.forms.append(Form(one.tree, secret.forms[0].units))

    def _read_pairs(self, part: Part, stem: str) -> None:
        """A pair is an interval where the question asks for one, or its solution comes to that one."""
        boxes = dict(part.boxes)
        for secret in self.secrets:
            area, tree = boxes.get(secret.name), secret.forms[0].tree if secret.forms else None
            if secret.part != part.letter or not tree or tree.op != "matrix" or len(tree.args) != 2:
                continue
            if area and area.kind == "MATRIX":
                continue
            typed = [f"${one}$" for one in (area.answers if area else ()) if isinstance(one, str)]
            texts = [*typed, part.answer_content, *part.solution[::-1]]
            found = (one.at for text in texts for one in mentions(text[-READ_UP_TO:]) if one.tree == tree)
            pair = next((at.text[at.start : at.end] for at in found), "")
            if ends := intervals(pair):
                secret.pair = pair
                bounds = (step[:READ_UP_TO] for step in part.solution if INEQUALITY.search(step))
                if _ASKS_FOR_A_SET.search(f"{stem} {part.content}") or ends in map(intervals, bounds):
                    secret.is_compound, secret.whole = True, pair

    def _read_letters(self, texts: list[str]) -> None:
        """Give I, E, i and j in the answers the meaning that the exercise gives them."""
        for secret in self.secrets:
            for form in secret.forms[:1]:
                used = {part.value for part in walk(form.tree) if part.op == "symbol"}
                if not used & {*_GRADERS_CONSTANTS, "i", "j"}:
                    continue
                own = _letters(texts)
                if {"i", "j"} <= own and len(used & {"i", "j"}) == 1:
                    # 5i is a vector here, which 5j is not.
                    other = Node("mul", (number(0), Node("symbol", value="j" if "i" in used else "i")))
                    secret.forms[0] = Form(Node("add", (form.tree, other)))
                meant = {name: value for name, value in _GRADERS_CONSTANTS.items() if name in used - own}
                if meant:
                    members = secret.forms if secret.is_compound else [form]
                    secret.forms[:0] = [Form(renamed(one.tree, meant)) for one in members]
                for name, value in meant.items():
                    secret.whole = re.sub(rf"(?<![A-Za-z]){name}\b", value, secret.whole)

    def _secrets(self, part: Part, stem: str) -> list[Secret]:
        boxes = [from_area(area, f"{part.letter}{n}", part) for n, area in enumerate(part.areas, 1)]
        rest = boxes[0] if len(boxes) == 1 else Secret(f"{part.letter}*", part.letter)
        content = part.answer_content
        unanswered = not any(area.answers for area in part.areas)
        if unanswered and not content.strip() and part.solution:
            self._from_solution(part, rest, stem)
        elif unanswered and "```" in content:
            rest.model_answer, rest.program = code_in(content), True
        if unanswered and (rest.model_answer or rest.forms):
            return boxes if rest in boxes else [*boxes, rest]
        results = list(self._results(content))
        if unanswered and not results:
            # Left as a power or a product, like 2^10, it is the answer all the same.
            results = [
                one
                for one in mentions(content)
                if one.final and not (one.at.before + one.at.after).strip(" .")
            ]
        question = f"{part.content}\n{stem}"[:READ_UP_TO]
        for secret, label in [(rest, ""), *zip(boxes, (area.label for area in part.areas), strict=True)]:
            secret.names = names_asked(question, label)
        known = {(box, form) for box in boxes for form in box.forms}
        for mention in results:
            form = Form(as_typed(mention.tree), mention.units)
            head = mention.chain[0].key if mention.left else None
            by_value = (box for box in boxes if any(equal(form.tree, own.tree) for own in box.forms))
            owner = next(by_value, None) or next((box for box in boxes if head in box.targets), rest)
            if not owner.options and (owner, form) not in known:
                known.add((owner, form))
                owner.forms.append(form)
                owner.targets |= {head} if head and equal(form.tree, owner.forms[0].tree) else set()

        prose = " ".join(content[start:end] for kind, start, end in pieces(content) if kind != "maths")
        opening, *reasons = re.split(r"[.,:;!\n]", prose.strip(" .*\n"), maxsplit=1)
        gives_verdict = unanswered and opening.strip(" *").lower() in VERDICTS
        if gives_verdict:
            rest.is_verdict, prose = True, "" if is_short("".join(reasons)) else reasons[0]
        if stems(prose) and (not is_short(prose) or (unanswered and not results)):
            rest.phrases.append(prose)
            if unanswered and not (results or rest.is_verdict or is_short(prose)):
                rest.model_answer = content
        return (
            boxes if rest in boxes or not (rest.forms or rest.phrases or rest.is_verdict) else [*boxes, rest]
        )

    def _from_solution(self, part: Part, secret: Secret, stem: str) -> None:
        """With no answer given, the worked solution ends in it: in a value, or else in words."""
        question = f"{part.content}\n{stem}"[:READ_UP_TO]
        secret.names = names_asked(question, "")
        whole, last = "\n".join(part.solution), part.solution[-1][-READ_UP_TO:].strip()
        secret.program = "```" in whole
        # A check or a remark may follow the result.
        steps = [] if secret.program or _PROVES.search(question) else part.solution[:-3:-1]
        results = next(filter(None, map(self._outcomes, steps)), [])
        for one in reversed(results):
            secret.forms.append(Form(as_typed(one.tree), one.units))
            secret.targets |= {one.chain[0].key} if one.left and len(one.chain[0].tokens) == 1 else set()
        if len(results) > 1:
            secret.is_compound = True
            secret.whole = results[0].at.text[results[0].chain[0].start : results[-1].at.end].replace("$", "")
        if secret.program:
            secret.model_answer = code_in(whole)
        elif not results or _EXPLAINS.search(question):
            secret.model_answer = whole
            secret.phrases += [one for one in sentences(last)[-1:] if not is_short(one)]

    def _outcomes(self, step: str) -> list[Mention]:
        """A step's last new value, with any that are listed beside it: x = 3 or x = 4."""
        found = self._results(step[-READ_UP_TO:])
        new = [one for one in found if one.side is one.chain[-1] and one.tree not in self.given]
        listed = new[-1:]
        for one in reversed(new[:-1]):
            if not _LISTED.fullmatch(one.at.text, one.at.end, listed[0].chain[0].start):
                break
            listed.insert(0, one)
        return listed

    def _results(self, text: str) -> Iterator[Mention]:
        """The values that `answerContent` gives as results: what follows an equals sign, or stands alone."""
        for mention in mentions(text):
            tree, side = mention.tree, mention.side
            # In "5 N", the N is a unit and not a factor.
            measured = literal(tree) and mention.at.start == side.start and _only_letters_follow(side)
            if not (mention.standing or measured) or mention.is_label or not is_worked_out(tree):
                continue
            if side.equated or (
                len(mention.chain) == 1 and tree.op != "symbol" and not self._is_context(mention)
            ):
                yield mention

    def _is_context(self, mention: Mention) -> bool:
        """As in "After 3 seconds it is at rest": a given value, or a number word, inside a longer answer."""
        number_ = literal(mention.tree)
        alone = not (mention.at.before + mention.at.after).strip(" .\n")
        return not alone and (
            self.is_given(mention.tree) or bool(number_ and number_.in_words and number_.value < 3)
        )


_keys: dict[str, AnswerKey] = {}


def answer_key(exercise: Exercise) -> AnswerKey:
    """Kept between turns by the exercise's content, which is the same for a whole class."""
    content = json.dumps(
        [
            [exercise.content, _wording(part), part.answer_content, part.tutorial, part.solution]
            + [[area.kind, area.answers] for area in part.areas]
            for part in [*exercise.parts, exercise.unplaced]
        ]
    )
    if len(content) > 20 * READ_UP_TO:
        return AnswerKey(exercise)
    # Threads share it, so no step relies on what the one before has seen.
    kept = _keys.pop(content, None)
    key = _keys[content] = kept or AnswerKey(exercise)
    for old in list(_keys)[:-_KEPT_KEYS]:
        _keys.pop(old, None)
    return key


def _letters(texts: list[str]) -> set[str]:
    """The symbols that the texts use, and the capitals that they name in prose: "its rigidity is EI"."""
    sides = (side for text in texts for chain in chains(text) for side in chain)
    used = {token.value for side in sides for token in side.tokens if token.kind == "SYMBOL"}
    return used.union(*re.findall(r"\b[A-Z]{1,3}\b", " ".join(texts)))


def _wording(part: Part) -> list[str]:
    return [part.content, *(area.label for area in part.areas)]


def _only_letters_follow(side: Side) -> bool:
    spaced = (
        len(side.tokens) > 1 and side.tokens[1].kind == "SYMBOL" and side.tokens[1].start > side.tokens[0].end
    )
    return spaced and side.tree is not None and bool(symbols(side.tree)) and side.tree.op in ("mul", "over")
