import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from groundling.tutor.working import slips
from tests.helpers import exercises as ex
from tests.helpers.requests import content, plain, user


@pytest.mark.parametrize(
    ("working", "line"),
    [
        ("I did 16 + 8 + 2 = 24", "`16 + 8 + 2 = 24`"),
        ("2^4 = 16, then 16 * 3 = 46, then 46 + 1 = 48.", "`16 * 3 = 46`"),
        ("So they pay $4.50 x 3 = $12.50 in all.", "`4.50 x 3 = 12.50`"),
        (r"$\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$", r"$\frac{1}{2} + \frac{1}{3} = \frac{2}{5}$"),
        ("seven times eight equals 54", "`seven times eight equals 54`"),
        ("y = 3*4 + 1\n= 12 + 1\n= 14", "`12 + 1 = 14`"),
        ("1101_2 = 11", "`1101_2 = 11`"),
        ("sqrt(9 + 16) = 7", "`sqrt(9 + 16) = 7`"),
        ("[1, 2] + [3, 4] = [4, 5]", "`[1, 2] + [3, 4] = [4, 5]`"),
        ("(a+b)^2 = a^2 + b^2", "`(a+b)^2 = a^2 + b^2`"),
        ("then 2(x + 3) = 2x + 3", "`2(x + 3) = 2x + 3`"),
        ("-(x - 4) = -x - 4", "`-(x - 4) = -x - 4`"),
        ("2x + 3x = 6x", "`2x + 3x = 6x`"),
        ("x^2 * x^3 = x^6", "`x^2 * x^3 = x^6`"),
        ("2x + 3 = 11\n2x = 14\nx = 7", "`2x = 14`"),
        ("3y = 12, so y = 36", "`y = 36`"),
        ("12 × 12 = 142 so then 142 / 2 = 71", "`12 × 12 = 142`"),
        ("(3+4i)(1-2i) = 3 - 8i", "`(3+4i)(1-2i) = 3 - 8i`"),
    ],
)
def test_the_first_false_line_is_found(working, line):
    assert next(slips(working)).quote == line


@pytest.mark.parametrize("unit", [r"\,\text{J}", r"\;\mathrm{kJ}", r"\ \text{N}"])
def test_a_unit_after_the_result_hides_no_slip(unit):
    assert len(list(slips(rf"$22 \times 6 = 142{unit}$"))) == 1
    assert not list(slips(rf"$22 \times 6 = 132{unit}$"))


@pytest.mark.parametrize(
    "working",
    [
        "16 + 8 = 24 + 2 = 26",
        "70/24 = 2.92, so 70/24 = 3 boxes",
        "17 / 5 = 3 remainder 2",
        "9.81 * 1.22 = 11.99",
        "pi * 10^2 ≈ 310",
        "half of 10 + 2 = 7",
        "3 bags * 4 apples + 2 = 14",
        "2 + 3 = 1 dog + 4 cats",
        "cos(60) = 0.5 and log(100) = 2",
        "40/50 * 100 = 80%",
        "50 + 10% = 55",
        "0.5 * 3 = 150 cents",
        "100 + 20 = 120 million",
        "6300 × 82 = 517 kJ",
        r"$5000 / 0.0001 = 50\,\text{MPa}$",
        "80% = 500",
        "101 + 11 = 1000",
        "8 + 4 + 1 = 1101",
        "7 + 8 = 3 mod 12",
        "2,5 + 1 = 3,5",
        "3:30 + 1 = 4:30",
        "6 / 2/3 = 9",
        "2(x + 3) = 3x + 1",
        "x^2 = 2x + 3, x = 3 or x = -1",
        "2x + 3 = 11\n2x = 8\nx = 4",
        "3x = 10 so x = 3.33",
        "f(2) = 4, f(3) = 9",
        "x = 2, x = 5",
        r"$\binom{4}{2} = 6$",
        "5!/(3!2!) = 10",
        "i = i + 1",
    ],
)
def test_what_may_be_true_is_left_alone(working):
    assert [slip.quote for slip in slips(working)] == []


@given(st.integers(2, 999), st.integers(2, 999), st.sampled_from("+-*"), st.integers(1, 5))
def test_whole_number_arithmetic_is_judged_exactly(a, b, op, off):
    true = {"+": a + b, "-": a - b, "*": a * b}[op]
    assert not list(slips(f"Then {a} {op} {b} = {true}."))
    # Only a line of nothing but zeros and ones may be binary.
    assume(set(f"{a}{b}{true + off}") - set("01"))
    assert [slip.quote for slip in slips(f"Then {a} {op} {b} = {true + off}.")] == [
        f"`{a} {op} {b} = {true + off}`"
    ]


def test_the_slip_goes_to_the_model_as_fact_and_into_the_model_free_reply(chat, model, model_free):
    request = {**ex.BINARY, "messages": [user("I did 32 + 8 + 4 = 42")]}
    chat(request)
    assert "first false line in the student's message is `32 + 8 + 4 = 42`" in model.replies[0].system
    assert content(model_free(request)).startswith("You wrote `32 + 8 + 4 = 42`; check that sum.")
    assert content(model_free(plain("is 6 * 7 = 48?"))).startswith(
        "You wrote `6 * 7 = 48`; check that product."
    )


def test_a_slip_that_holds_the_answer_is_not_quoted(model_free):
    reply = content(model_free({**ex.BINARY, "messages": [user("45 + 2 = 48, then")]}))
    assert reply.startswith("Line 1 of your working does not hold")


@pytest.mark.parametrize(
    ("request_", "value", "advice"),
    [
        (ex.BINARY, -45, "sign could slip"),
        (ex.WORK, "68.94 J", "powers of ten"),
        (ex.WORK, "689.4 kJ", "Check the units"),
        (ex.WORK, "689.4 N", "Check the units"),
        (ex.WORK, "689.4", "Check the units"),
        (ex.WORK, "-600.2 J", "degrees or radians"),
        (ex.WORK, "0.7 kJ", "rounding"),
        (ex.FRACTION, "16/5", "rearranged a formula"),
        (ex.SERIES, "2(-1)^n/n", "sign could slip"),
        (ex.VECTOR, [["6"], ["9"], ["0"]], "each entry again"),
        (ex.exercise(ex.part(ex.box("pi/6", "EXPRESSION"))), "30", "degrees or radians"),
    ],
)
def test_a_wrong_submission_is_related_to_the_answer(chat, model, model_free, request_, value, advice):
    request = ex.submitted(request_, value)
    chat(request)
    assert advice in model.replies[0].system
    assert advice in content(model_free(request))


def test_an_unrelated_value_gets_no_guess_and_the_platforms_feedback_wins(model_free):
    assert content(model_free(ex.submitted(ex.BINARY, 44))).startswith(
        "Your last submission is not right yet.\n"
    )
    reply = content(model_free(ex.submitted(ex.BINARY, -45, feedback="Incorrect. Count from the right.")))
    assert ("Count from the right." in reply, "sign" in reply) == (True, False)


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("The derivative of x^2 * e^(3x) is 9x^2 * e^(3x).", "derivative"),
        (r"So the derivative of $\sin(2x)$ is $\cos(2x)$, because of the chain rule.", "derivative"),
        ("The derivative of $t^2$ is $2t$, and the derivative of $e^{3t}$ is $e^{3t}$", "derivative"),
        (r"An antiderivative of $x^3$ is $3x^2 + C$.", "integral"),
        (r"The integral of $\sin x$ is $\cos x$.", "integral"),
        (r"The derivative of $x \sin x$ is $\sin x + x \cos x$.", None),
        (r"The integral of $\frac{1}{x}$ is $\ln x + C$.", None),
        ("The integral of $x^2$ is 0.333x^3.", None),
        ("Over this range the integral of $x^2$ is 9.", None),
        ("The second derivative of $x^3$ is $6x$.", None),
        ("The derivative of $e^{3x}$ is $e^{3x}$ times the inner derivative.", None),
        ("The derivative of $e^{3x}$ is $e^{3x}$... multiplied by what?", None),
        ("The derivative of $e^{kx}$ is $ke^{kx}$.", None),
        ("The derivative of $u$ is $2x$, and the derivative of $y$ is $2y$.", None),
        ("With respect to $x$, the derivative of $y^2$ is $0$.", None),
        (r"The derivative of $\log x$ is $\frac{1}{x \ln 10}$.", None),
        ("The derivative of $x^2$ at 3 is 6.", None),
    ],
)
def test_calculus_in_words_is_checked_where_it_can_be_read_only_one_way(said, kind):
    assert next((slip.kind for slip in slips(said)), None) == kind


def test_a_draft_with_a_false_derivative_is_rewritten(chat, model):
    model.say("The derivative of $x^2 e^{3x}$ is $9x^2 e^{3x}$.", "Which rule differentiates a product?")
    assert content(chat(plain("Differentiate it for me."))) == "Which rule differentiates a product?"
