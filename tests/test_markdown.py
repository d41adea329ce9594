import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundling.markdown import sentences, settled, with_dollar_maths


@pytest.mark.parametrize(
    ("written", "rendered"),
    [
        (r"So \( x^2 \) grows.", "So $x^2$ grows."),
        (r"\(x\)\(y\)", "$x$ $y$"),
        (r"Then \[ a+b \] holds.", "Then $$a+b$$ holds."),
        ("\\[\na \\\\[1em]\nb\n\\]", "$$\na \\\\[1em]\nb\n$$"),
        ("\\begin{align}\na&=b\n\\end{align}", "$$\n\\begin{align}\na&=b\n\\end{align}\n$$"),
        (r"It costs $5 or \(y\) and $6.", "It costs $5 or $y$ and $6."),
    ],
)
def test_delimiters_become_dollars(written, rendered):
    assert with_dollar_maths(written) == rendered


@pytest.mark.parametrize(
    "text",
    [
        r"Use `\(x\)` in the source.",
        "```tex\n\\[ x \\]\n```",
        r"$$a \\[1em] b \\[2em] c$$",
        r"An open \( alone.",
    ],
)
def test_code_and_dollar_maths_are_left_alone(text):
    assert with_dollar_maths(text) == text


def test_sentences_do_not_cut_formulas_or_decimals():
    text = "Take $a. b$ as 3.14, e.g. here. It costs $5. Then $6?\n$$x!\n y$$"
    assert list(sentences(text)) == [
        "Take $a. b$ as 3.14, e.g. here. ",
        "It costs $5. ",
        "Then $6?\n",
        "$$x!\n y$$",
    ]


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("We get $x +", "We get "),
        (r"We get \(x", "We get "),
        ("We get \\", "We get "),
        ("We get $$x$", "We get "),
        ("We get $x$ and", "We get $x$ and"),
        ("It costs $5 each and", "It costs $5 each and"),
    ],
)
def test_an_open_formula_is_not_settled(text, sure):
    assert settled(text, whole_sentences=False) == sure


@pytest.mark.parametrize(
    ("text", "sure"),
    [
        ("Good. It is 735\n", "Good. "),
        ("Good. It is 735\ncm", "Good. "),
        ("Good.\nIt", "Good.\n"),
        ("Steps\n\nFirst", "Steps\n\n"),
        ("- one\n- two", "- one\n"),
    ],
)
def test_a_sentence_may_run_on_past_a_line_break(text, sure):
    assert settled(text, whole_sentences=True) == sure


@given(
    st.lists(st.sampled_from(["$", "$$", "\\(", "\\)", "\\[", "\\]", "`", ". ", "\n", "x", "5", " "])).map(
        "".join
    )
)
def test_cutting_loses_nothing(text):
    assert "".join(sentences(text)) == text
    assert text.startswith(settled(text, whole_sentences=True))
