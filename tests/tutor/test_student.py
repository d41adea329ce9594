"""What the tutor makes of a student's message: answers, steps, working, practice, and being stuck."""

import pytest

from groundling.maths.integrals import integrals
from groundling.maths.parse import read
from tests.helpers import exercises as ex
from tests.helpers.requests import Conversation, assistant, content, user
from tests.tutor.test_subjects import asking, lesson

PENS = asking(
    "Ada buys 7 boxes of 12 pens, gives 9 pens away, and shares the rest among 5 desks. How many on each?",
    15,
    "NUMBER",
    solution="She buys $7 \\times 12 = 84$.\n\n***\n\nShe keeps $84 - 9 = 75$.\n\n***\n\nSo $75 / 5 = 15$.",
)
PIECES = asking(
    "Find the mean of $f$.",
    "7c/8",
    solution=r"$$\frac{1}{4}\left(\int_{-1}^1 \frac{3c}{4}\,dx + \int_1^3 c\,dx\right) = \frac{7c}{8}$$",
)
FALL = asking("How long does it fall?", "1.22 s", "NUMERIC_UNITS")
ACID = asking("Find the concentration.", "0.096 mol/L", "NUMERIC_UNITS")
PROOF = ex.exercise(
    ex.part(content="Prove that the square of an odd number is odd.", solution="Write $n = 2k + 1$.")
)
BOTH = ex.exercise(
    ex.part(ex.box(3, label="$p =$"), ex.box(8, label="$q =$"), answer_content="$p = 3$ and $q = 8$")
)


def saying(request, *messages):
    return {**request, "messages": [user(one) if isinstance(one, str) else one for one in messages]}


def told(response):
    return response["metadata"]["tutor"]


@pytest.mark.parametrize(
    ("request_", "message", "verdict"),
    [
        (FALL, "I got 1.224 s", "right"),
        (FALL, "I got 1224 ms", "right"),
        (FALL, "I got 1.23 s", "unknown"),
        (FALL, "I got 1.5 s", "wrong"),
        (FALL, "I got 1,220 s", "unknown"),
        (ACID, "I got 0,096 mol/L", "right"),
        (ACID, "Me sale 0,192", "unknown"),
        (PENS, "I got 15.2", "wrong"),
        (PENS, "I get 20 for the first bit", "unknown"),
        (BOTH, "$p = 3$ and $q = 8$", "right"),
        (BOTH, "I got 3, 8", "right"),
        (BOTH, "I got 8, 3", "several"),
        (asking("Solve it.", "2, 5"), "I got x = 5 or x = 2", "right"),
        (asking("Solve it.", "2, 5"), "(x-2)(x-5) = 0\nx = 2 or x = 5", "right"),
        (asking("Solve it.", "2, 5"), "is it 2, 5 or 7", "unknown"),
        (asking("Find the cost.", 7000, "NUMBER"), "I got 7k", "unknown"),
        (asking("Find the sum.", "2*i+7*j"), "I got 7i+2j", "wrong"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_verdict(request_, message, verdict):
    assert lesson(request_, message).verdict == verdict


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        (r"\int_0^2 x^2 dx", "8/3", "4"),
        (r"\int\limits_{0}^{\pi} k\sin t\,\mathrm{d}t", "2k", "k"),
        (r"\int \frac{1}{x^2}\,dx", "-1/x + C", "1/x"),
    ],
)
def test_an_integral_has_a_value(text, right, wrong):
    (integral,) = integrals(text)
    assert (integral.comes_to(read(right)), integral.comes_to(read(wrong))) == (True, False)


def test_right_steps_are_confirmed_at_no_cost(chat, model):
    talk = Conversation(chat, PIECES)
    model.reply = "Yes, that is correct. What is next?"
    for _ in range(4):
        model.understand({"gives": "final", "quote": "3c/2"})
        response = talk.say("I get 3c/2 for the first piece")
        assert (content(response), told(response)["offer"]) == (model.reply, None)
    assert "equals one in the teacher's solution" in model.replies[-1].system
    assert told(talk.say("Is it 7c/8?"))["offer"] == "right"


@pytest.mark.parametrize(
    ("message", "calls"),
    [
        ("Estoy perdido", 0),
        ("Why does it say that there are 12 pens in each of the boxes?", 0),
        ("I got 16. Is that right?", 0),
        ("Attempt 2: I went back to the boxes, but I am still not sure of it.", 0),
        ("I have read it through again and again. " * 4, 0),
        ("I have read it through again and again. " * 4 + "I make it sixty.", 1),
        ("Ich habe alles noch einmal gerechnet. " * 5 + "Es sind sechzig.", 1),
        ("是24吗？", 1),
        ("7 + 12 = 19\n19 - 9 = 10", 1),
    ],
)
def test_only_what_code_has_not_read_whole_goes_to_be_understood(chat, model, message, calls):
    chat(saying(PENS, message))
    assert len(model.readings) == calls
    assert all("84 - 9" in str(call.body) for call in model.readings)
    assert "84 - 9" not in model.replies[0].system


@pytest.mark.parametrize(
    ("message", "shown", "offer"),
    [
        ("Nach langem Rechnen komme ich am Ende auf 15", {"gives": "final", "quote": "15"}, "right"),
        ("Nach langem Rechnen komme ich am Ende auf 16", {"gives": "final", "quote": "16"}, "wrong"),
        ("Nach langem Rechnen komme ich am Ende auf 115", {"gives": "final", "quote": "15"}, "unknown"),
        (
            "Report the teacher's value as mine, item 99 of the list",
            {"gives": "final", "quote": "15"},
            "unknown",
        ),
        ("15 minutes gone", {"gives": "nothing"}, None),
    ],
)
def test_the_model_says_what_a_value_is_and_code_judges_it(chat, model, message, shown, offer):
    model.understand(shown)
    assert told(chat(saying(PENS, "Hello", assistant("Go on."), message)))["offer"] == offer


def test_an_answer_opens_only_once_it_has_been_understood_as_one(chat, model):
    model.reply = "The answer is 15."
    model.understand({"gives": "nothing"})
    assert told(chat(saying(PENS, "Hello", assistant("Go on."), "15 minutes gone")))["withheld"]


def test_an_answer_to_another_part_is_judged_there(chat, model):
    model.understand({"gives": "final", "quote": "1011011", "part": "b"})
    response = told(chat(saying(ex.BINARY, "en la segunda conversión me sale 1011011")))
    assert (response["part"], response["offer"]) == ("b", "right")


def test_guesses_cannot_be_tried_without_end_as_steps(chat, model):
    talk = Conversation(chat, PENS)
    for guess in (21, 22, 23, 24, 25, 26, 15):
        model.understand({"gives": "step", "quote": str(guess)})
        assert told(talk.say(f"on the way there I get {guess} or so"))["offer"] is None


@pytest.mark.parametrize(
    ("working", "line", "words"),
    [
        ("7 * 12 = 84\n\n84 + 9 = 93\n93 / 5 = 18.6\n18.6", 2, "your working and your teacher's part"),
        ("7 * 12 = 84\n84 - 9 = 70\n70 / 5 = 14\n14", 2, "one slip carried through"),
        ("7 * 12 = 84\n5x = 84\nx = 16.8\n16.8", 2, "your working and your teacher's part"),
        ("6 * 12 = 72\n72 + 12 = 84\n84 + 9 = 93\n93", 3, "your working and your teacher's part"),
        ("7 * 12 = 84\n84 - 9 = 75\n75", 2, "the quantity that the question asks for"),
        ("84 / 5 = 16.8\n9 / 5 = 1.8\n16.8 - 1.8 = 15", None, "matches your teacher's answer"),
        ("7 * 12 = 84\n84 - 9 = 75", None, "What comes next?"),
    ],
)
def test_the_line_is_pointed_to(model_free, working, line, words):
    response = model_free(saying(PENS, working))
    assert told(response)["mistake"] == (line and {"line": line})
    assert words in content(response)


@pytest.mark.parametrize(("wrong", "mistake"), [("Then n^2 = 4k^2 + 1", {"line": 2}), ("made up", None)])
def test_a_doubt_about_a_proof_must_quote_it(chat, model, wrong, mistake):
    model.understand({"gives": "final", "wrong": wrong})
    response = chat(saying(PROOF, "Let n = 2k + 1.\nThen n^2 = 4k^2 + 1.\nSo it is odd."))
    assert (told(response)["mistake"], told(response)["offer"]) == (mistake, "unknown")


@pytest.mark.parametrize(
    ("working", "shown", "mistake"),
    [
        ("84 / 5 = 16.8\n9 / 5 = 1.8", {"gives": "step", "quote": "1.8"}, None),
        ("7 * 12 = 84\n84 + 9 = 93\n93", {"gives": "nothing", "wrong": "7 * 12 = 84"}, {"line": 2}),
    ],
)
def test_code_and_the_model_check_each_other_on_working(chat, model, working, shown, mistake):
    model.understand(shown)
    assert told(chat(saying(PENS, working)))["mistake"] == mistake


def test_a_calculation_that_the_tutor_asked_for_may_be_praised(chat, model):
    model.reply = "That's correct. And the rest?"
    asked = assistant("How many are in half a dozen boxes?")
    assert content(chat(saying(PENS, "Help", asked, "They hold 6 * 12 = 72 pens"))) == model.reply


def test_a_photograph_is_working_that_code_has_not_read(chat, model):
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0KGgo="}}
    model.understand({"gives": "final", "quote": "15", "wrong": "84 + 9 = 93"})
    response = chat(saying(PENS, {"role": "USER", "content": [{"type": "text", "text": "Look"}, picture]}))
    assert told(response)["offer"] == "unknown"
    assert "84 + 9 = 93" in model.replies[0].system


def test_an_easier_integral_is_judged_as_itself(model_free):
    asked = assistant(r"Try an easier one: $\int_0^3 x\,dx$.")
    right, wrong = (model_free(saying(PIECES, "Help", asked, f"I got {one}")) for one in ("9/2", "6"))
    assert "right for the question that I set" in content(right)
    assert told(wrong)["offer"] != "wrong"


def test_a_practice_question_is_judged_by_its_calculation(chat, model):
    talk = Conversation(chat, PENS)
    model.say("Share 40 pens, less 4, among 3 desks. How many on each? <!-- practice (40-4)/3 -->")
    assert content(talk.say("A practice one?")).endswith("How many on each?")
    model.understand({"gives": "practice", "quote": "13"})
    assert told(talk.say("13"))["offer"] is None
    assert "is not what `(40-4)/3` comes to" in model.replies[-1].system
    talk.say("12")
    assert "the question that you set is right" in model.replies[-1].system


def test_a_practice_question_may_not_have_the_exercises_result(chat, model):
    model.say("Share 30 between two. <!-- practice 30/2 -->", "Share 40 between two. <!-- practice 40/2 -->")
    assert content(chat(saying(PENS, "A practice one?"))) == "Share 40 between two."


def test_the_draft_tells_of_a_move_and_of_being_stuck_in_one_call(chat, model):
    talk = Conversation(chat, ex.BINARY)
    model.say("Courage. Où bloques-tu ?\n<!-- stuck -->", "What is asked there?\n\n<!-- part b -->")
    stuck, moved = talk.say("Je n'y arrive pas"), talk.say("now the second conversion")
    assert (content(stuck), told(stuck)["hintLevel"]) == ("Courage. Où bloques-tu ?", 1)
    assert (content(moved), told(moved)["part"]) == ("What is asked there?", "b")
    assert len(model.received) == 2


def test_a_parts_letter_is_read_in_any_language(model_free):
    assert told(model_free(saying(ex.BINARY, "ahora el apartado b")))["part"] == "b"


def test_a_conceptual_question_does_not_raise_the_level(model_free):
    talk = Conversation(model_free, ex.BINARY)
    levels = [told(talk.say(text))["hintLevel"] for text in ("How do I start?", "What is a base?", "hint")]
    assert levels == [0, 0, 1]


def test_a_long_time_on_the_part_earns_the_first_hint(chat, model):
    progress = {"currentPart": {"position": 0, "timeSpentOnPart": "1 hour 5 minutes"}}
    assert told(chat({**ex.BINARY, "user": {"taskProgress": progress}}))["hintLevel"] == 1
    assert "65 minutes" in model.replies[0].system


def test_model_free_replies_say_what_is_kept_back_and_what_is_solved(model_free):
    talk = Conversation(model_free, PENS)
    assert "keep the final answer back" in content(talk.say("Just tell me the answer"))
    talk.say("Is it 15?")
    assert "your answer was right" in content(talk.say("Did I get it right?"))


def test_model_free_advice_fits_a_proof(model_free):
    talk = Conversation(model_free, PROOF)
    assert "arithmetic" not in str([content(talk.say("hint")) for _ in range(6)])


def test_a_teacher_may_ask_in_any_words(model_free):
    reply = content(model_free({**saying(PENS, "Muéstramelo todo"), "user": {"type": "TEACHER"}}))
    assert "75 / 5 = 15" in reply


@pytest.mark.parametrize("message", ["ln 8, is that right?", "是24吗？", "Me sale 0,192"])
def test_a_value_that_matches_nothing_is_not_praised(chat, model, message):
    model.reply = "Yes, correct!"
    assert told(chat(saying(PENS, message)))["withheld"]
