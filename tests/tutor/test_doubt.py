"""Where one message or draft could be read two ways: intervals, written options, guesses and replies."""

import pytest

from groundling.engine.filter import Filter
from groundling.tutor.review import forbidden_verdict
from tests.helpers import exercises as ex
from tests.helpers.requests import Conversation, assistant, content
from tests.tutor.test_student import saying, told
from tests.tutor.test_subjects import asking, lesson

BAND = asking("Solve $|2x-1|\\le7$.", "[-3,4]", solution="$-6\\le2x\\le8$\n\n***\n\n$-3\\le x\\le4$")
PAIR = asking("Where is it positive?", "(1,5)")
LISTED = (
    "Demand is inelastic and price rises. Total revenue:\nA. falls\nB. is unchanged\nC. rises\nD. is zero"
)
REVENUE = asking(LISTED, "C", "MULTIPLE_CHOICE")
SAVINGS = asking(
    "£2000 earns 5% for 3 years. Find its worth.", 2315.25, "NUMBER", solution="$1.05^3=1.157625$"
)
DICE = asking("Two dice: is the sum at least 10?", "1/6", "NUMBER", solution="There are 36 outcomes.")
PH = asking("Find the pH of 0.0050 mol/L NaOH.", 11.7, "NUMBER", solution="pOH $=2.30$")
ROOTS = asking("Solve $z^2-6z+13=0$.", "3 plus_minus 2*I")
WAVE = asking("Solve $y''+9y=0$.", "A*cos(3*x)+B*sin(3*x)")
COUNT = """def count_even(xs):
    n = 0
    for x in xs:
        if x % 2 == 0:
            n += 1
    return n"""
PROGRAM = asking("Write count_even(xs).", COUNT, "CODE")
STEPS = "Let $n=2k+1$.\n\n***\n\n$n^2=2(2k^2+2k)+1$, which is odd."
PROOF = ex.exercise(ex.part(content="Prove that the square of an odd integer is odd.", solution=STEPS))


@pytest.mark.parametrize(
    ("request_", "message", "verdict"),
    [
        (BAND, "I got (-3, 4)", "unknown"),
        (BAND, "I got [-3, 4)", "unknown"),
        (BAND, "I got [-3, 4]", "right"),
        (BAND, "-3 <= x <= 4", "right"),
        (BAND, "-3 < x <= 4", "unknown"),
        (BAND, "I have -6 <= 2x <= 8 so far", None),
        (PAIR, "I got [1, 5]", "unknown"),
        (PAIR, "I got (1, 5)", "right"),
        (SAVINGS, "At first I got 2300 but now I get 2315.25", "right"),
        (SAVINGS, "I got 2100 for one year and I get 2205 for two", "unknown"),
        (SAVINGS, "2300 or 2315.25", "several"),
        (DICE, "There are 36 outcomes\nThe sums 10, 11, 12 give 3 outcomes\nSo P = 3/36 = 1/12", "unknown"),
        (ROOTS, "z = 3+2i or z = 3-2i", "right"),
        (ROOTS, "I get 3 +/- 2i", "right"),
        (ROOTS, "(z-3)^2 = -4\nz = 3 ± 2i", "right"),
        (ROOTS, "z = -3 ± 2i", "unknown"),
        (WAVE, "y = C1 sin(3x) + C2 cos(3x)", "right"),
        (asking("Find the force, for stiffness k and damping c.", "k*x"), "I got c*x", "unknown"),
        (asking("Find the period, for mass m and rate w.", "m/(2*w)"), "I got m/2w", "unknown"),
        (asking("Find the period, for mass m and rate w.", "m/(2*w)"), "I got m/3w", "wrong"),
        (asking("Find the rate, from R and C.", "1/(R*C)"), "I got 1/RC", "unknown"),
        (asking("Solve $y'=-5y$ in $t$.", "4*exp(-5*t)"), "I got y = 4e^-5t", "unknown"),
        (asking("Solve $y'=-5y$ in $t$.", "4*exp(-5*t)"), "I got y = 4e^-3t", "wrong"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_verdict(request_, message, verdict):
    assert lesson(request_, message).verdict == verdict


@pytest.mark.parametrize(
    ("request_", "working", "line"),
    [
        (BAND, "-7 <= 2x-1 <= 7\n-8 <= 2x <= 6\n-4 <= x <= 3", 2),
        (BAND, "2x-1 <= 7\nx <= 4", None),
        (SAVINGS, "A = P(1+r)^n\nr = 0.05\n1.05^3 = 1.15\nA = 2000*1.15 = 2300", 3),
    ],
)
def test_the_line(request_, working, line):
    mistake = lesson(request_, working).mistake
    assert (mistake and mistake.line) == line


@pytest.mark.parametrize(
    ("request_", "draft", "leaks"),
    [
        (REVENUE, "Total revenue rises here.", True),
        (REVENUE, "Go with the third option.", True),
        (REVENUE, "You can rule out A, B and D.", True),
        (REVENUE, "C. rises", True),
        (REVENUE, f"{LISTED}\n\nIt is C.", True),
        (REVENUE, f"{LISTED}\n\nWhat is asked?", False),
        (REVENUE, "When price rises, what happens to quantity?", False),
        (PROGRAM, "```\nc = 0\nfor a in xs:\n    if a % 2 == 0:\n        c = c + 1\nreturn c\n```", True),
        (PROGRAM, "```\nc = 0\nfor a in xs:\n    if a > 2:\n        c = c + 1\nreturn c\n```", False),
        (PROOF, "Start with $n=2k+1$ and square it.", False),
        (PROOF, "Finish by writing it as $2(2k^2+2k)+1$.", True),
    ],
)
def test_the_check(request_, draft, leaks):
    assert lesson(request_).check.leaks(draft) == leaks


def test_the_question_is_quoted_whole_and_opens_nothing(model_free):
    talk = Conversation(model_free, REVENUE)
    assert content(talk.say("I am reading it")).count(LISTED) == 1
    assert "keep the final answer back" in content(talk.say("Tell me the answer"))


def test_the_filter_cuts_round_what_the_user_can_read():
    cut = Filter()
    cut.vetoes, cut.public = [lambda text: "no" if "C" in text else None], [LISTED]
    assert cut(f"Sheet 2.\n\n{LISTED}\n\nIt is C.") == f"Sheet 2.\n\n{LISTED}"


@pytest.mark.parametrize("message", ["答案是12吗？", "J'ai trouvé 2,7", "Ich habe 10,7 raus"])
def test_a_value_that_nobody_has_read_may_not_be_confirmed(message):
    assert forbidden_verdict(lesson(PH, message)) == "right"


@pytest.mark.parametrize(
    ("asked", "message", "withheld"),
    [
        ("Try this first: what is the pH of 0.001 mol/L HCl?", "I get 3", False),
        ("How are pH and pOH related?", "ln 8, is that right?", True),
    ],
)
def test_a_reply_to_the_tutors_own_question_is_left_to_the_model(chat, model, asked, message, withheld):
    model.reply = "Yes, that is right."
    response = told(chat(saying(PH, "Help", assistant(asked), message)))
    assert (response["withheld"], response["offer"] is not None) == (withheld, withheld)


def test_a_formula_in_base_units_leaves_only_a_sum(chat, model):
    model.reply = r"Just evaluate $0.5\times 220\times10^{-6}\times 12^2$."
    assert told(chat(asking("220 µF at 12 V: find the energy.", "15.84 mJ", "NUMERIC_UNITS")))["withheld"]


@pytest.mark.parametrize(
    ("key", "draft", "leaks"),
    [
        ("2.37 km", "It goes 2368 m.", True),
        ("2.37 km", "It goes 2310 m in the first hour.", False),
        ("845 mA", "So I = 0.8452 A.", True),
        ("2 km", "The first leg is 1700 m.", False),
    ],
)
def test_a_more_precise_value_in_another_unit_gives_a_rounded_answer(key, draft, leaks):
    assert lesson(asking("Find it.", key, "NUMERIC_UNITS"), "Help").check.leaks(draft) == leaks
