from datetime import date, timedelta

import pytest

from groundling.assistants.catalogue import Catalogue
from groundling.mued.request import read_request
from groundling.readers import read_paths
from groundling.search.library import Library
from groundling.tutor.questions.check import check_question, tutor_options
from groundling.tutor.reading import read_exercise
from groundling.tutor.rules import Rule, correct_keys
from tests.helpers.exercises import CHOICE, box, exercise, part, submitted
from tests.helpers.requests import assistant, content, user

STEPS = [
    "Begin by finding the weight of the beam.",
    "The weight is $40 \\times 9.8 = 392$ newtons.",
    "Take moments about the left support to eliminate its reaction.",
    "$R = 392 / 2 = 196$",
]
TODAY, DAY = date.today(), timedelta(1)


def beam(text="hint please", key=196, shown=""):
    one = part(
        box(key), content="Find the reaction.", solution="\n\n***\n\n".join(STEPS), answer_content=shown
    )
    request = exercise(one, content="A beam of 40 kg rests on two supports.", text=text, title="Beams")
    request["context"]["set"] = {"title": "Coursework 1"}
    return request


def written(rules, more=""):
    return f"extends: tutor\nskills:\n  tutor:\n    rules: [{rules}]\n{more}"


@pytest.fixture
def under(start, assistants):
    return lambda rules, env=None, more="": start(env, **assistants(tutor=written(rules, more)))


def conversation(chat, request, *lines):
    messages = []
    for line in lines:
        messages.append(user(line))
        response = chat(request | {"messages": messages})
        messages.append(assistant(content(response)))
        request["context"]["summary"] = response["metadata"]["summary"]
        yield response


@pytest.mark.parametrize(
    ("rules", "is_off"),
    [
        ("{set: COURSEWORK 1, help: none}", True),
        ("{set: Coursework 10, help: none}", False),
        ("{set: Coursework 1, question: Cables, help: none}", False),
        (f"{{question: beams, from: {TODAY}, until: {TODAY}, help: none}}", True),
        (f"{{until: {TODAY - DAY}, help: none}}", False),
        (f"{{from: {TODAY + DAY}, help: none}}", False),
        ("{help: none}, {question: Beams, help: hints}", False),
        ("{help: none}, {question: Beams, note: Be kind.}", True),
    ],
)
def test_where_a_rule_applies(under, rules, is_off):
    assert ("turned help off" in content(under(rules)(beam()))) == is_off


def test_with_help_off_no_model_is_called_even_for_a_summary(under, model):
    request = beam() | {"messages": [user("a " * 300), assistant("b " * 300)] * 20 + [user("is it 196?")]}
    told = under("{help: none}", model.env)(request)["metadata"]
    assert (told["mode"], told["usage"]["modelCalls"], told["tutor"]["offer"]) == ("shortcut", 0, None)


def test_a_student_at_risk_still_gets_help_and_a_teacher_is_not_limited(under):
    chat = under("{help: none}")
    assert chat(beam("I want to kill myself"))["metadata"]["welfare"]
    assert "196" in content(chat(beam("the answer?") | {"user": {"type": "TEACHER"}}))


def test_clarify_neither_hints_nor_marks_without_a_model(under):
    chat = under("{help: clarify}", more="    reveal: always")
    replies = list(
        conversation(chat, beam(), "hint", "is it 196?", "is it 200?", "40 * 9.8 = 400", "the answer")
    )
    assert len({content(one) for one in replies}) == 1
    assert "Find the reaction." in content(replies[0])
    assert {
        (one["metadata"]["tutor"]["offer"], one["metadata"]["tutor"]["hintLevel"]) for one in replies
    } == {(None, 0)}


@pytest.mark.parametrize(
    ("rule", "draft", "is_sent"),
    [
        ("help: clarify", "A reaction is the force with which a support pushes back.", True),
        ("help: clarify", "Yes, that is correct.", False),
        ("help: clarify", "Not quite. Read it again.", False),
        ("help: clarify", STEPS[0], False),
        ("hints: 1", STEPS[0], True),
        ("hints: 1", "It weighs 392 N. What next?", False),
        ("hints: 1", "Try taking moments about the left support, which eliminates a reaction.", False),
        ("hints: 2", "It weighs 392 N. What next?", True),
    ],
)
def test_a_draft_is_held_to_the_rule(under, model, rule, draft, is_sent):
    model.say(draft, draft)
    assert (draft in content(under(f"{{{rule}}}", model.env)(beam()))) == is_sent


def test_the_review_stops_a_step_in_other_words(under, model):
    model.say("Equilibra los pares de giro.", "A reaction is a support's push.")
    model.review({"found": [{"kind": "step", "quote": "Equilibra los pares", "plain": ""}]}, {"found": []})
    assert content(under("{help: clarify}", model.reviewing)(beam())) == "A reaction is a support's push."


def test_the_ladder_stops_at_the_cap(under):
    replies = list(conversation(under("{hints: 1}"), submitted(beam(), "7", wrong=5), *["hint"] * 4))
    assert STEPS[0] in content(replies[0])
    assert "no more hints" in content(replies[-1])
    assert {one["metadata"]["tutor"]["hintLevel"] for one in replies} == {1}


@pytest.mark.parametrize(("rule", "has_notes"), [("hints: 1", True), ("help: clarify", False)])
def test_the_prompt_has_the_note_and_no_step_past_the_cap(under, model, tmp_path, rule, has_notes):
    chat = under(f"{{{rule}, note: Most forget gravity.}}", model.env)
    (tmp_path / "week.md").write_text(
        "A beam on two supports has a reaction at each girder. It weighs 392 N."
    )
    chat.service.resources.get(Library).add(read_paths([tmp_path / "week.md"]))
    chat(submitted(beam("hint: what is the reaction of a beam on supports"), "7", wrong=5))
    prompt = model.replies[-1].text
    assert "Most forget gravity." in prompt
    assert ("girder" in prompt, STEPS[0] in prompt) == (has_notes, has_notes)
    assert "392" not in prompt


def test_a_corrected_key_marks_and_is_guarded(under, model):
    rule = "{question: Beams, answers: {a: 196}}"
    chat = under(rule)
    offers = [chat(beam(f"I got {n}", 150, "$R = 150$"))["metadata"]["tutor"]["offer"] for n in (196, 150)]
    assert offers == ["right", "wrong"]
    # The platform has called the wrong key correct, which must not open the right one.
    assert "196" not in content(chat(submitted(beam("the answer?", 150), "150", "Correct", wrong=0)))
    assert "solved" in content(chat(submitted(beam("what now", 150), "196")))
    model.say("It comes to 196.", "It comes to 196.")
    assert "196" not in content(under(rule, model.env)(beam(key=150)))


@pytest.mark.parametrize("answer", ["C", "3", "Copper"])
@pytest.mark.parametrize(
    ("old", "kind", "new"),
    [("B", "TEXT", "C"), ([False, True, False], "MULTIPLE_CHOICE", [False, False, True])],
)
def test_a_corrected_key_moves_among_options_that_the_question_lists(under, model, answer, old, kind, new):
    request = exercise(part(box(old, kind), content="Which conducts best?\nA. Glass\nB. Rubber\nC. Copper"))
    rule = f"{{question: T, answers: {{a: {answer}}}}}"
    (area,) = (corrected := read_exercise(read_request(request))).parts[0].areas
    assert correct_keys(corrected, Rule(question="T", answers={"a": answer})) == []
    assert area.options == [("Glass", False), ("Rubber", False), ("Copper", True)]
    model.reply = "The answer is copper."
    assert "is copper" not in content(under(rule, model.env)(request))
    assert "solved" in content(under(rule)(submitted(request, new)))


def test_the_check_applies_the_rules(under):
    rules = "{question: Beams, hints: 1, answers: {a: 196}}, {question: T, answers: {a: 3, c: 1}}"
    options = tutor_options(under(rules).service.default)
    assert check_question(beam(key=150))["parts"][0]["problems"]
    checked = check_question(beam(key=150), options)["parts"][0]
    assert (checked["problems"], checked["hints"]) == ([], STEPS[:1])
    misfits = [
        one for one in check_question(CHOICE, options)["parts"][0]["problems"] if one["kind"] == "rule"
    ]
    assert ["'c'" in one["message"] for one in misfits] == [True]


@pytest.mark.parametrize(
    "rule",
    [
        "{help: off}",
        "{hint: 2}",
        "{hints: -1}",
        "{set: , help: none}",
        "{until: soon, help: none}",
        "{from: 2027-02-02, until: 2027-01-01, help: none}",
        "{answers: {a: 1}}",
        "{question: Q, answers: {first part: 1}}",
        "{question: Q}",
        "{question: 1.10, help: none}",
    ],
)
def test_a_malformed_rule_is_named(assistants, tmp_path, rule):
    assistants(mine=written(f"{{hints: 1}}, {rule}"))
    (problem,) = Catalogue(tmp_path / "assistants").problems()
    assert "mine.yaml: skills.tutor.rules[1]" in problem
    assert "did you mean 'rules'" not in problem


def test_a_day_that_does_not_exist_is_named_by_its_line(assistants, tmp_path):
    assistants(mine=written("{until: 2027-02-30, help: none}"))
    (problem,) = Catalogue(tmp_path / "assistants").problems()
    assert "mine.yaml, line 4" in problem


def test_a_title_or_a_key_is_not_read_as_octal_or_as_a_time(assistants, tmp_path):
    assistants(mine=written("{set: 010, question: 2:1, answers: {a: 0110, b: 1:30}}"))
    (rule,) = tutor_options(Catalogue(tmp_path / "assistants").get("mine")).rules
    assert (rule.set, rule.question, rule.answers) == ("010", "2:1", {"a": "0110", "b": "1:30"})
