import random

import pytest

from groundling.readers import from_text
from groundling.readers.document import Block, Document, code_block, table_block
from groundling.readers.spans import LONGEST_SPAN, spans
from groundling.search.split import FRAGMENT, split

SENTENCE = "A beam bends under its own weight. "


def passages(*blocks):
    return split(Document("notes", "Notes", blocks))


def heading(text, level=1, page=None):
    return Block(text, "heading", page, level)


def test_a_passage_keeps_its_heading_path_and_never_crosses_a_page():
    found = passages(
        heading("Beams", page=1),
        heading("Bending", 2, page=1),
        Block(SENTENCE * 6, page=1),
        Block("The end.", page=2),
        heading("Columns", page=3),
        Block(SENTENCE, page=3),
    )
    bending = ("Beams", "Bending")
    assert [(one.headings, one.page) for one in found] == [(bending, 1), (bending, 2), (("Columns",), 3)]


def test_a_short_introduction_joins_the_section_under_it_and_keeps_its_heading():
    (found,) = passages(heading("Lab"), Block("To bend."), heading("Method", 2), Block(SENTENCE * 9))
    assert found.headings == ("Lab", "Method")
    assert found.text.startswith("Lab\n\nTo bend.\n\nMethod\n\nA beam")


@pytest.mark.parametrize("lengths", [(1, 9, 1), (9, 1, 9), (1, 1, 1)])
def test_a_short_section_is_never_filed_under_its_neighbours_heading(lengths):
    texts = {name: f"Of {name}. " * n * 4 for name, n in zip(("Aim", "Kit", "Exam"), lengths, strict=True)}
    found = passages(*(one for name, text in texts.items() for one in (heading(name), Block(text))))
    assert {one.headings: one.text for one in found} == {(name,): text for name, text in texts.items()}


def test_a_long_paragraph_is_cut_evenly_between_sentences():
    found = passages(Block(SENTENCE * 105))
    assert len(found) == 4
    assert all(one.text.endswith("weight.") and 400 < len(one.text) <= 1200 for one in found)


def test_a_label_stays_with_what_it_introduces():
    found = passages(Block(SENTENCE * 25), Block("Theorem 2:"), Block(SENTENCE * 25))
    assert found[1].text.startswith("Theorem 2:\n\nA beam")


def test_each_part_of_a_long_table_has_the_header():
    found = passages(table_block([["metal", "density"], *([f"alloy {n}", str(n)] for n in range(400))]))
    assert len(found) > 3
    assert all(one.text.startswith("| metal | density |\n| --- | --- |\n| alloy") for one in found)
    assert sum(one.text.count("alloy") for one in found) == 400


def test_a_listing_is_whole_unless_huge_and_then_each_part_is_fenced():
    assert len(passages(code_block("x = 1\n\n" * 400, "python"))) == 1
    found = passages(code_block("x = 1\n" * 2000, "python"))
    assert len(found) > 5
    assert all(one.text.startswith("```python\nx") and one.text.endswith("1\n```") for one in found)


@pytest.mark.parametrize(
    "unit", ["x", "$", "$x", "$x$", "\\[", "`", "~~~", "# ", "|", "<!--", "{%", "[", "a\n"]
)
def test_hostile_text_gives_bounded_passages(unit):
    found = split(from_text("notes", "", "$ " + unit * (30_000 // len(unit))))
    assert max(len(one.text) for one in found) < 2 * LONGEST_SPAN


def test_formulas_are_found_across_the_windows_of_a_long_text():
    text = "So $a + b$ holds. " * 10_000
    assert [text[start:end] for start, end in spans(text)] == ["$a + b$"] * 10_000


@pytest.mark.parametrize("seed", range(40))
def test_no_text_is_lost_and_no_formula_or_listing_is_cut(seed):
    rng = random.Random(seed)
    words, whole = [], []

    def some(most, joint=" "):
        new = [f"w{len(words) + n}z" for n in range(rng.randint(1, most))]
        words.extend(new)
        return joint.join(new)

    def kept(text):
        whole.append(text)
        return text

    def sentence():
        return f"{some(25)} {kept(f'${some(40, joint=rng.choice(joints))}$')}{rng.choice('.,')}"

    joints = [" + ", ". ", "\n"]
    makers = [
        lambda: f"{'#' * rng.randint(1, 4)} {some(5)}",
        lambda: some(12),
        lambda: " ".join(sentence() for _ in range(rng.randint(1, 15))),
        lambda: kept("$$\n" + some(150, rng.choice([*joints, "\n\n", "\n# "])) + "\n$$"),
        lambda: kept("```\n" + some(150, rng.choice(["\n\n", "\n# ", " $ "])) + "\n```"),
    ]
    found = split(from_text("notes", "", "\n\n".join(rng.choice(makers)() for _ in range(30))))

    everything = " ".join(" ".join([*one.headings, one.text]) for one in found)
    assert [word for word in words if word not in everything] == []
    assert [part for part in whole if sum(part in one.text for one in found) != 1] == []
    assert all(len(one.text) < 2200 for one in found)
    paths = [one.headings for one in found]
    assert all(paths.count(one.headings) == 1 for one in found if len(one.text) < FRAGMENT - 10)
