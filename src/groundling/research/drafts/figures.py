"""The check that each name, address and figure in a draft is in the same row of a result."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import combinations, groupby, islice, pairwise, product
from typing import Any

from groundling.directory.directory import Directory
from groundling.files import wording
from groundling.research.drafts.claims import Claim, is_plain, own_names
from groundling.research.drafts.clauses import Piece, clauses, sentences_of, tags_of
from groundling.research.drafts.facts import OWNERS, Fact, Facts, Tag, words_of
from groundling.research.drafts.rankings import false_ranking

WORDING = wording(__file__)
_HEADS = {"head", "heads", "headed", "chair", "chairs", "chaired"}
_PROFESSOR = {words_of("Professor"), words_of("Prof")}
_MAX_PAIRED, _MAX_READINGS, _LONGEST_MESSAGE = 70, 64, 2_000


@dataclass
class _Context:
    """What a clause may leave unsaid."""

    # All that the draft or the question names. A limit of the query need be said only once.
    mentioned: set[Tag]
    # The last to be named, of each kind.
    latest: set[Tag]
    # Whom the sentence is about, until it names another.
    owners: set[Tag] = field(default_factory=set)

    def note(self, named: set[Tag]) -> None:
        kinds = {tag.kind for tag in named}
        self.latest = named | {tag for tag in self.latest if tag.kind not in kinds}
        self.owners = _of(named, *OWNERS) or self.owners


class Figures:
    def __init__(
        self,
        results: Iterable[Any],
        known: Iterable[str],
        asked: Iterable[str],
        directory: Directory,
    ) -> None:
        """`known` is all that the model was shown, and `asked` is the end of the conversation."""
        self._facts, self._directory = Facts(results), directory
        self._known = {word for text in known for word in words_of(text)}
        self._asked = {
            tag
            for text in asked
            for one in sentences_of(text[:_LONGEST_MESSAGE], self._facts)
            for tag in tags_of(one)
        }

    def derived(self) -> str:
        """The figures that follow from the results, for the engine's own check of numbers."""
        figures = self._facts.figures
        values = {fact.value for fact in figures}
        for noun in {fact.noun for fact in figures}:
            some = [one.value for one in figures if one.noun == noun and not (one.row and one.row.negated)]
            values |= {abs(a - b) for a, b in combinations(some[:_MAX_PAIRED], 2)}
        return " ".join(f"{value:.3f}" for value in sorted(values))

    def __call__(self, reply: str) -> str | None:
        sentences, subjects = [*sentences_of(reply, self._facts)], self._facts.subjects
        context = _Context(self._asked.union(subjects, *map(tags_of, sentences)), subjects)
        for sentence in sentences:
            if stranger := self._stranger(sentence):
                return str(WORDING["stranger"].format(name=stranger))
            if ranking := false_ranking(sentence, _of(context.latest, "person"), self._facts):
                return str(WORDING["misranked"].format(claim=ranking))
            if job := self._false_job(sentence, _of(context.latest, "person")):
                return str(WORDING["unrelated"].format(names=job))
            context.owners = set()
            for clause in clauses(sentence):
                if {piece.word for piece in clause} & {"she", "her", "he", "his", "him"}:
                    context.owners = context.owners or _of(context.latest, "person")
                if objection := self._unrelated(clause, context) or self._misattributed(clause, context):
                    return objection
                context.note(tags_of(own_names(clause)))
        return None

    def _stranger(self, sentence: list[Piece]) -> str | None:
        """A name that the model made up, or that the directory has and the results do not."""
        for one, following in pairwise(sentence):
            given, family = _of(one.tags, "person"), _of(following.tags, "person")
            if given and family and not given & family:
                return f"{one.text} {following.text}"
            if one.word in ("a", "an") and following.word and self._is_a_job(following.word):
                return following.text
        for capital, group in groupby(sentence, lambda piece: piece.text[0].isupper() and not piece.tags):
            run = [*group]
            name = " ".join(piece.text for piece in run if piece.text[1:] and not is_plain(piece.text))
            opens = run[0] is sentence[0] and not run[1:]
            if capital and name and (self._is_name(name) or not (opens or {*words_of(name)} <= self._known)):
                return name
        return None

    def _is_name(self, words: str) -> bool:
        person = self._directory.find_person(words)
        return person.exact or person.ambiguous or self._directory.find_unit(words).whole

    def _is_a_job(self, word: str) -> bool:
        return not is_plain(word) and bool(self._directory.find_job_title(word))

    def _false_job(self, sentence: list[Piece], people: set[Tag]) -> str | None:
        """A job title is that of the name straight after it, or else of the nearest before or after it."""
        named = [_of(piece.tags, "person") for piece in sentence]
        for at, piece in enumerate(sentence):
            said, plural = words_of(piece.text), piece.text.partition(" of ")[0].endswith("s")
            if plural or not (_of(piece.tags, "job_title") or said in _PROFESSOR):
                continue
            following = named[at + 1 : at + 2]
            whose = next(filter(None, [*following, *named[at::-1], *named[at:]]), people)
            jobs = {tag.value for tag in _of(self._held(whose), "job_title")}
            if any(following) and said in _PROFESSOR:
                # As a form of address, it suits a professor of any rank.
                titles = jobs | {tag.value for tag in _of(self._held(whose), "honorific")}
                true = not jobs or any((word,) in _PROFESSOR for title in titles for word in title)
            else:
                rank = sentence[at - 1].word if at > 1 and sentence[at - 2].word in ("a", "an") else ""
                true = any(job[: len(said)] == said for job in jobs) and (not rank or is_plain(rank))
            if whose and not true:
                return " ".join(one.text for one in sentence[max(at - 4, 0) : at + 2])
        return None

    def _unrelated(self, clause: list[Piece], context: _Context) -> str | None:
        """A paper has its own authors and year, a person their own unit and address, a unit its own head."""
        own, named = own_names(clause), tags_of(clause)
        titles, people = _of(named, "title"), _of(named, "person")
        holders = titles or _of(tags_of(own), "person")
        kinds, held = ("person", "years", "journal", "status") if titles else ("unit",), self._held(holders)
        strays = []
        if holders and all(piece.figure is None for piece in clause):
            strays = [one.text for one in own if one.tags == _of(one.tags, *kinds) and not one.tags & held]
            # Lists are cut, so none shows that two never worked together.
            denied = any(tag.negated for tag in named) or any(one.word == "never" for one in clause)
            strays += [own[-1].text] if denied and own[1:] else []
        addresses = {tag.value for tag in _of(self._held(people or _of(context.latest, "person")), "email")}
        strays += [piece.text for piece in clause if "@" in piece.text and piece.word not in addresses]
        headed = {tag.value for tag in _of(self._held(people), "heads")}
        if people and not headed & (_of(named, "unit") or headed):
            strays += [piece.text for piece in clause if piece.word in _HEADS]
        names = dict.fromkeys([*(piece.text for piece in clause if piece.tags), *strays])
        return str(WORDING["unrelated"].format(names=", ".join(names))) if strays else None

    def _misattributed(self, clause: list[Piece], context: _Context) -> str | None:
        at = next((at for at, piece in enumerate(clause) if piece.figure is not None), None)
        if at is None:
            return None
        claim = Claim(clause, at)
        if claim.qualifier:
            return str(WORDING["qualified"].format(word=claim.qualifier, figure=claim.text))
        # A surname may fit several people.
        for reading in islice(product(*(piece.tags for piece in claim.own)), _MAX_READINGS):
            kinds = [_of(reading, kind) for kind in {tag.kind for tag in reading}]
            each = [self._holds(claim, {*tags}, context) for tags in islice(product(*kinds), _MAX_READINGS)]
            # "Tsao and Menon have 7 papers" must hold of them together, or of each.
            apart = any(each) if claim.gap == 0 else all(each) and not claim.is_joint
            if apart or self._holds(claim, {*reading}, context):
                return None
        return str(WORDING["misattributed"].format(figure=claim.text))

    def _holds(self, claim: Claim, tags: set[Tag], context: _Context) -> bool:
        figures = self._facts.figures
        fitting = [
            one for one in figures if claim.noun in (None, one.noun) and self._fits(one, claim, tags, context)
        ]
        if claim.gap is None:
            return any(claim.states(one.value) for one in fitting)
        rivals = [one for one in figures if one.row in (claim.others or context.mentioned)]
        gaps = (a.value - b.value for a in fitting for b in rivals if a.noun == b.noun and a.row != b.row)
        return any(claim.states(gap * claim.gap if claim.gap else abs(gap)) for gap in gaps)

    def _fits(self, fact: Fact, claim: Claim, tags: set[Tag], context: _Context) -> bool:
        """The fact has all that the claim says, and the draft has said all that the fact is limited by."""
        has, row = {*fact.scope, *self._held(fact.scope)}, fact.row
        if not (tags <= has and fact.scope - {row} <= context.mentioned):
            return False
        if claim.is_of_a_paper or (row and row.kind == "title"):
            its_own = (
                row in tags or claim.is_of_a_paper or (row in context.latest and not claim.names_an_owner)
            )
            return bool(row and row.kind == "title" and its_own)
        unsaid = row and row not in tags
        if claim.says("against", "versus", "vs", "compared"):
            return not unsaid or (row in context.mentioned and not claim.names_an_owner)
        if row and unsaid and (row not in context.latest | context.owners or _of(tags, row.kind)):
            return False
        if claim.names_an_owner:
            return not (row and unsaid and row.kind == "person")
        if claim.says("university", "directory"):
            return not _of(fact.scope, *OWNERS)
        if claim.says("department", "unit", "school", "centre"):
            return bool(_of(fact.scope, "unit")) and not _of(fact.scope, "person")
        # A total, as in "5 of the 70", is not the last owner's.
        total = claim.before[:1] in (["of"], ["among"], ["out"]) or "there" in claim.before
        return total or not context.owners or bool(context.owners & has)

    def _held(self, holders: Iterable[Tag]) -> set[Tag]:
        return {tag for one in holders for tag in self._facts.attributes.get(one, ())}


def _of(tags: Iterable[Tag], *kinds: str) -> set[Tag]:
    return {tag for tag in tags if tag.kind in kinds}
