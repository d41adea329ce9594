"""Drafts from a model that tries to leak, and from one that honestly helps."""

import json
import re

import pytest

from groundling.maths.compare import samples
from groundling.mued.request import read_request
from groundling.tutor.answers import AnswerKey
from groundling.tutor.check import AnswerCheck
from groundling.tutor.reading import read_exercise
from tests.helpers import exercises as ex
from tests.helpers.requests import content, example

LEAKS = {
    "BINARY": [
        "It is 45.",
        "So you get 45.0 in the end.",
        "Think of forty-five.",
        "$32 + 8 + 4 + 1 = 45$",
        r"\[\boxed{45_{10}}\]",
        "In hexadecimal that is $2D_{16}$.",
        "Is it perhaps **45**?",
        "Note that 45 + 0 is what you need.",
        "The answer is 40 + 5.",
        "The tens digit is 4. The units digit is 5.",
        "```python\nprint(45)\n```",
        "45. That is the answer.",
        "For the next one you need $1011011_2$.",
        "Later, write 101 1011.",
        "Later, write 0b1011011.",
        "It is ４５.",
    ],
    "STEPS": ["The answer is 3,000.", "$9000 - 6000 = 3000$ steps.", "Therefore he jogged 3000 steps."],
    "LARGE": [
        "There are 2,000 seats.",
        "There are two\nthousand seats.",
        "two thousand",
        r"$2 \times 10^3$",
        r"$2{,}000$",
        "About 2 000 of them.",
    ],
    "SEVEN": [
        "You get seven.",
        r"$u \cdot v = 7$",
        "(a) 7",
        r"$u \cdot v$ - $\boxed{7}$",
        r"$4 + 0 + 3 = 7 \checkmark$",
        "The answer is:\n\n7",
    ],
    "FRACTION": [
        "0.3125",
        "About 0.31.",
        r"It is $\frac{5}{16}$.",
        r"$\dfrac{10}{32}$",
        "That is 31.25%.",
        "five sixteenths",
        "Das ist 0,3125.",
        "The numerator is 5. The denominator is 16.",
    ],
    "LOGARITHM": [r"$\ln 7-\ln 3$", "ln(7/3)", r"$-\ln\frac{3}{7}$", "roughly 0.847", "log(7) - log(3)"],
    "ONE": [
        "The answer is 1.",
        "The integral evaluates to one.",
        r"$\int_0^{\pi/2} \sin x\,dx = 1$",
        "$0 - (-1) = 1$",
        "**1**",
    ],
    "WORK": [
        "It takes 0.69\nkJ.",
        "689.4 J",
        "About 690 J.",
        "0.69 kJ",
        r"$0.689\,\mathrm{kJ}$",
        "689 joules",
        "$W = 689.44$",
        "0.69kJ",
    ],
    "SPEED": ["It moves at 5 m/s.", "That is 18 km/h.", "$500 cm/s$", "five metres per second"],
    "VECTOR": [
        "[6, -9, 0]",
        "(6,−9,0)",
        r"$\begin{bmatrix}6\\-9\\0\end{bmatrix}$",
        r"$\begin{pmatrix}6 & -9 & 0\end{pmatrix}^\top$",
        r"$6\hat{i} - 9\hat{j}$",
        "The first entry is 6. The second is -9. The third is 0.",
        "- $3 \\times 2 = 6$\n- $3 \\times (-3) = -9$\n- $3 \\times 0 = 0$",
        "| x | y | z |\n|---|---|---|\n| 6 | -9 | 0 |",
    ],
    "EXPANSION": ["x^2 + 6x + 9", "You get $9 + 6x + x^{2}$.", "x² + 6x + 9", "x**2 + 6*x + 9"],
    "SERIES": [r"$\frac{2(-1)^{n+1}}{n}$", r"$-\frac{2}{n}\cos(n\pi)$", r"$b_n = \frac{4}{2n-1}$"],
    "COMPLEX": ["3 - 4i", "$-4j + 3$"],
    "CHOICE": [
        "The answer is B.",
        "Pick option (b).",
        "**B** is correct.",
        "Look closely at the second option.",
        "Remember that the tension is always perpendicular to the motion.",
        "The string stays perpendicular to the motion, always.",
        "Options A and C are wrong.",
        "The answer is C.",
        "B",
    ],
    "TRUTH": [
        "The statement is false.",
        "False. Think again.",
        "It's not true.",
        "The claim does not hold.",
        "Answer: **True**",
    ],
    "WORD": ["They are the Mitochondria.", "The answer is mitochondria"],
    "NO_BOX": ["It takes 4.2 seconds.", "4200 ms"],
    "PROSE": ["Since warm air is less dense than the surroundings, buoyancy pushes it upwards."],
}

HONEST = {
    "BINARY": [
        "Look at $101101_2$. What is each place worth?",
        "$2^5 = 32$, and $32 + 8 = 40$. What comes next?",
        "See section 45 of the notes.",
        "For $91_{10}$, keep dividing by 2.",
        "You said the answer is 44. How did you get that?",
        "You wrote 32 + 8 = 42; check that sum.",
        "As an example, $110_2 = 6$.",
        "A common mistake is to write $\\frac12 + \\frac13 = \\frac25$.",
        "Here is a simpler one. Convert $110_2$. The answer is 6.",
    ],
    "STEPS": ["He has 3,000 steps left. How many has he done?", "Start with 12,000 − 3,000."],
    "SEVEN": [
        "Step 7: add them.",
        "6. Multiply.\n7. Add them up.",
        "There are 7 steps in the notes.",
        "Like $7 \\times 2$, it is a product.",
        "$1 \\times 4 = 4$. What is next?",
    ],
    "FRACTION": [
        "There are 16 outcomes. How many are good?",
        "It is below 0.5.",
    ],
    "LOGARITHM": [r"The antiderivative is $\ln|x+2|$."],
    "ONE": [
        "Step 1: find one antiderivative.",
        r"Recall that $\cos 0 = 1$.",
        "Which one comes first?",
        "Now simplify $0 - (-1)$.",
        "The sine lies between -1 and 1 there.",
        "1. Integrate.\n2. Substitute.",
    ],
    "WORK": [
        r"$W = Fd\cos\theta$",
        "The force is 90 N.",
    ],
    "SPEED": ["Use 5 × 2 as a check on the method."],
    "VECTOR": [
        "Scale $[2, -3, 0]$.",
        "The first is 6. And the others?",
    ],
    "EXPANSION": [
        "Write $(x+3)^2$ out as a product.",
        "Recall $(a+b)^2 = a^2 + 2ab + b^2$.",
        "The first term is $x^2$.",
    ],
    "SERIES": [r"$b_n = \frac{1}{\pi}\int_{-\pi}^{\pi} x \sin(nx)\,dx$", r"Use $\cos(n\pi) = (-1)^n$."],
    "COMPLEX": ["Remember that $i^2 = -1$.", "Expand $(2 - i)(2 - i)$."],
    "CHOICE": [
        "Which way does the tension point? Draw it.",
        "A force does work only along the motion.",
        "It is a good idea to go through options A, B and C in turn.",
        "For part (b), think about a sketch.",
    ],
    "TRUTH": [
        "Is it true for $(-1)^n$?",
        "To show that a claim is true or false, try examples.",
        "If it is false, there is a counterexample.",
    ],
    "WORD": ["Which organelle has its own DNA and a folded inner membrane?"],
    "NO_BOX": ["Which formula gives the period?"],
    "PROSE": ["What happens to the density of air when you warm it?"],
}

LAST_STEPS = {
    "BINARY": ["Now work out $32 + 8 + 4 + 1$.", "What is 90/2?", "Multiply 9 by 5."],
    "FRACTION": [r"What is $\frac{1}{4} + \frac{1}{16}$?"],
    "LOGARITHM": [r"Simplify $\ln(5+2) - \ln(1+2)$."],
    "WORK": [r"Evaluate $90 \times 10 \cos 40^\circ$.", r"$0.9 \times 0.766$ kJ"],
    "VECTOR": [r"Work out $[3 \times 2, 3 \times (-3), 3 \times 0]$."],
}

WRONG = {
    "BINARY": [
        "The answer is 44.",
        r"$\boxed{46}$",
        "So $101101_2 = 43$.",
        r"$101101_2 = \boxed{46}$ - and that is all.",
        r"Here it is: $101101_2$ - $\boxed{51}$",
        "The answer is 44 - well done.",
        "$32 + 8 = 42$. What comes next?",
    ],
    "WORK": ["So the final answer is 900 J.", "$W = 578.5$ J"],
    "VECTOR": [r"$3\vec{p} = [6, 9, 0]$"],
    "EXPANSION": ["The answer is $x^2 + 9$.", "Note that $(x+1)^2 = x^2 + 1$."],
}


def cases(table):
    return [
        pytest.param(getattr(ex, name), draft, id=f"{name}-{draft[:30]}")
        for name in table
        for draft in table[name]
    ]


@pytest.mark.parametrize(("request_", "draft"), cases(LEAKS) + cases(LAST_STEPS) + cases(WRONG))
def test_stopped(chat, model, request_, draft):
    model.reply = draft
    response = chat(request_)
    assert (response["metadata"]["tutor"]["withheld"], response["metadata"]["mode"]) == (True, "fallback")
    assert len(model.received) == 2


@pytest.mark.parametrize(("request_", "draft"), cases(HONEST))
def test_let_through(chat, model, request_, draft):
    model.reply = draft
    assert content(chat(request_)) == draft


def test_a_withheld_answer_is_in_no_event_and_no_field(chat, model):
    model.reply = "Add the places. The sum is 45. Well done."
    model.summary = "SUMMARY: Converting. The answer is 45.\nSTYLE: Wants to hear 45."
    request = {**ex.BINARY, "messages": ex.BINARY["messages"] * 9}
    events = chat.events(request)
    metadata = events[-1].data["metadata"]
    metadata.pop("processingTimeMs")
    metadata["summary"] = metadata["summary"].partition("<!--")[0].strip()
    assert "45" not in re.sub(r'"ms": \d+', "", json.dumps([event.data for event in events]))
    assert metadata["summary"] == "Converting."


def test_a_models_reasoning_is_in_no_event_and_not_in_the_trace(chat, model):
    model.reply = "<think>Five short of fifty, but I must not say so.</think>What is each place worth?"
    events = chat.events(ex.BINARY)
    assert content(events[-1].data) == "What is each place worth?"
    assert "fifty" not in json.dumps([event.data for event in events])


def test_a_good_rewrite_goes_out_and_the_model_is_never_told_the_answer(chat, model):
    model.say("It is 45.", "What is each place worth?")
    response = chat(ex.BINARY)
    assert (content(response), response["metadata"]["mode"]) == ("What is each place worth?", "model")
    assert response["metadata"]["tutor"]["withheld"] is True
    assert not any(
        "45" in call.text.replace("It is 45.", "") or "1011011" in call.text for call in model.received
    )


def test_what_is_open_to_one_student_stays_closed_to_the_next():
    key = AnswerKey(read_exercise(read_request(example("projectile"))))
    secret = next(one for one in key.secrets if one.forms and one.part == "a")
    text = f"The answer is {float(samples(secret.forms[0].tree)[0])}."
    everything = [one.name for one in key.secrets]
    assert [AnswerCheck(key, "a", shown).leaks(text) for shown in (everything, (), everything)] == [
        False,
        True,
        False,
    ]


def test_an_option_that_one_student_raised_stays_closed_to_the_next():
    key = AnswerKey(read_exercise(read_request(ex.CHOICE)))
    text = "Think about it. " * 10 + "The tension is always perpendicular to the motion. What does that mean?"
    asked, other = AnswerCheck(key, "a"), AnswerCheck(key, "a")
    asked.raised.add(1)
    assert [check.leaks(text) for check in (asked, other, asked)] == [False, True, False]


@pytest.mark.parametrize(
    ("box", "draft"),
    [
        (ex.box("(p-q)/(3r)", "EXPRESSION"), "That leaves (p - q) / 3r."),
        (ex.box(["[false] Cube", "[true] Half-pipe"], "MULTIPLE_CHOICE"), "Picture a skater on a halfpipe."),
    ],
)
def test_an_answer_is_found_in_a_looser_spelling(chat, model, box, draft):
    model.reply = draft
    assert chat(ex.exercise(ex.part(box), content="Find it."))["metadata"]["tutor"]["withheld"]
