import io
import json
import zipfile

import pytest
from typer.testing import CliRunner

from groundling.cli import app
from groundling.errors import RequestError
from groundling.readers import read_paths
from groundling.search.library import Library
from groundling.settings import Settings
from groundling.tutor.questions import files
from groundling.tutor.questions.check import check_question, check_questions
from groundling.tutor.questions.files import read_path, read_upload
from tests.helpers.exercises import NO_BOX, OPTIONS, PROSE, box, exercise, part

SOLUTION = "Integrate.\n\n---\n\n$A = [x^3/3]_0^3$\n\n---\n\n$A = 27/3 = 9$"


def exported(answer=9, kind="NUMBER", title="Area", shown="", solution=SOLUTION, config=None, **area):
    area["response"] = {"responseInput": {"responseType": kind, "answer": answer, "config": config}}
    one = {"answerContent": shown, "workedSolution": {"content": solution}, "responseAreas": [area]}
    return {"title": title, "masterContent": "Find the area under $y = x^2$ up to 3.", "parts": [one]}


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(
                f"Week/{name}.json", content if isinstance(content, str) else json.dumps(content)
            )
    return data.getvalue()


def first_part(question):
    return check_questions(read_upload(json.dumps(question).encode(), "q.json"))["questions"][0]["parts"][0]


def kinds(question):
    return [problem["kind"] for problem in first_part(question)["problems"]]


def test_a_sound_question_has_its_ladder_and_no_problem():
    checked = first_part(exported())
    assert (checked["guardedBy"], checked["problems"]) == ("code", [])
    assert checked["hints"] == ["Integrate.", "$A = [x^3/3]_0^3$", "$A = 27/3 = \\;?$"]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        (exported(6), "worked solution ends in 9"),
        (exported(27, solution="$3^3 = 27$\n\n---\n\n$A = 27/3 = 9$"), "ends in 9"),
        (exported(9, shown="$A = \\boxed{12}$"), "shown is 12"),
        (exported("5 km", "NUMERIC_UNITS", shown="$5\\,\\mathrm{m}$", solution=""), "shown is 5"),
        (exported("2*x", "MATH_SINGLE_LINE", solution="Differentiate.\n\n---\n\n$y = 3x$"), "ends in 3x"),
        (exported(tests=[{"payload": "8", "expectedResponse": {"isCorrect": True}}]), "expects 8"),
        (exported(cases=[{"answer": 9, "isCorrect": False}]), "marks that very answer wrong"),
        (
            exported([True, False], "MULTIPLE_CHOICE", shown="Down", config={"options": ["Up", "Down"]}),
            "Down",
        ),
        (exercise(part(answer_content="$A = 6$", solution=SOLUTION)), "ends in 9"),
        (exported(True, "BOOLEAN", shown="False, since it diverges."), "False"),
    ],
)
def test_a_key_that_disagrees_is_found(question, said):
    (found,) = [one for one in first_part(question)["problems"] if one["kind"] == "key_disagrees"]
    assert said in found["message"]


@pytest.mark.parametrize(
    "question",
    [
        exported("0.5 km", "NUMERIC_UNITS", shown="$d = 500\\,\\mathrm{m}$", solution=""),
        exported(5, solution="$3^5 = 243$\n\n---\n\n$243 \\equiv 5 \\pmod 7$"),
        exported(7, solution="$n = 50/8 = 6.25$\n\n---\n\nBuses come whole, so we need 7."),
        exported("1/3", "EXPRESSION", shown="$p = 0.333$", solution=""),
        exported(
            gradeParams={"rtol": 0.2}, tests=[{"payload": "8", "expectedResponse": {"isCorrect": True}}]
        ),
        exported(
            tests=[{"payload": "-9", "expectedResponse": {"isCorrect": True}}],
            cases=[{"answer": "-9", "isCorrect": True}],
        ),
        exported(
            "2*U",
            "MATH_SINGLE_LINE",
            solution="",
            inputSymbols=[{"code": "U", "aliases": ["v"]}],
            tests=[{"payload": "v+v", "expectedResponse": {"isCorrect": True}}],
        ),
    ],
)
def test_another_form_of_the_key_is_no_disagreement(question):
    assert "key_disagrees" not in kinds(question)


@pytest.mark.parametrize(
    ("question", "kind"),
    [
        (exported(solution="$3 \\times 9 = 28$\n\n---\n\n$A = 9$"), "false_arithmetic"),
        (exported("(2*x + ", "MATH_SINGLE_LINE"), "unreadable_key"),
        (exported(kind="HOLOGRAM"), "unknown_type"),
        (exported(solution=""), "no_hints"),
        (exported() | {"masterContent": "![pictureTag](a.png){ width=60% }"}, "undescribed_figure"),
        (exercise(part(box(14), tutorial="Add.\n\n***\n\nThe answer is 14.")), "hint_states_answer"),
    ],
)
def test_each_other_problem(question, kind):
    assert kinds(question) == [kind]


@pytest.mark.parametrize(
    ("key", "hint", "found"),
    [
        (7.35, "You should find 7.35 m.", True),
        (7.35, "Compare your height with 7.35 before you go on.", True),
        (7.35, "Work out 14.7 / 2.", False),
        (3, "There are 3 forces to draw.", False),
    ],
)
def test_an_uncommon_value_in_a_hint_is_the_answer_in_any_words(key, hint, found):
    question = exercise(part(box(key), tutorial=f"Draw it.\n\n***\n\n{hint}"))
    assert kinds(question) == ["hint_states_answer"] * found


@pytest.mark.parametrize(
    ("description", "found"),
    [
        *(
            (one, True)
            for one in ("", "Screenshot 2026-10-03 at 14.22.10", "IMG_2031", "Fig. 2b", "beam.PNG")
        ),
        *((one, False) for one in ("A graph of speed", "y = x^2", "梁の図")),
    ],
)
def test_a_description_must_say_something_of_its_figure(description, found):
    assert kinds(exported() | {"masterContent": f"![{description}](a.png)"}) == ["undescribed_figure"] * found


@pytest.mark.parametrize(
    ("value", "rtol", "given", "found"), [(33.98, 0, False, 0), (34.9, 0.05, True, 1), (34.9, 0, True, 0)]
)
def test_a_hint_that_is_as_good_as_the_key_is_withheld_or_reported(value, rtol, given, found):
    solution = f"Resolve.\n\n---\n\n$N = {value}$\n\n---\n\nSo the answer is 34."
    checked = first_part(exported(34, solution=solution, gradeParams={"rtol": rtol}))
    assert any(str(value) in hint for hint in checked["hints"]) == given
    assert [one["kind"] for one in checked["problems"]] == ["hint_states_answer"] * found


def test_what_guards_each_kind_of_answer():
    asked = [NO_BOX, exercise(part(box(OPTIONS, "MULTIPLE_CHOICE"))), PROSE, exercise(part(content="Why?"))]
    assert [first_part(one)["guardedBy"] for one in asked] == ["code", "code", "review", "nothing"]


def test_a_damaged_member_is_named_and_the_rest_is_checked():
    data = zipped(
        question_0="{",
        question_1=exported(title="Kept"),
        question_2=exported(title="Flipped"),
        set_W={"name": "Week 1"},
    )
    report = check_questions(read_upload(data.replace(b"Flipped", b"Flopped"), "w.zip"))
    assert [(one["set"], one["title"]) for one in report["questions"]] == [("Week 1", "Kept")]
    assert [one["file"] for one in report["unreadable"]] == [f"w.zip/Week/question_{n}.json" for n in (0, 2)]
    assert "damaged" in check_questions(read_upload(data[:-30], "w.zip"))["unreadable"][0]["message"]


def test_an_archive_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(RequestError, match="once unpacked"):
        list(read_upload(zipped(question_0=exported()), "w.zip"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_one_question_of_a_folder_keeps_its_set(tmp_path, encoding):
    (tmp_path / "set_W.json").write_text('{"name": "Week 1"}', encoding)
    (tmp_path / "question_0.json").write_text(json.dumps(exported()), encoding)
    (request,) = read_path(tmp_path / "question_0.json")
    assert request["context"]["set"]["title"] == "Week 1"


def test_only_a_document_that_students_may_read_is_reported(tmp_path):
    library = Library(Settings.load({"GROUNDLING_DATA": str(tmp_path), "GROUNDLING_EMBEDDING_MODEL": "none"}))
    worked = "Find the area under the parabola $y = x^2$ up to 3. The area is $27/3 = 9$."
    texts = {"week.md": worked, "solutions.md": worked, "other.md": "Find the area under a line: $18/2 = 9$."}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    library.add(read_paths([tmp_path / name for name in texts]))
    (request,) = read_upload(json.dumps(exported()).encode(), "q.json")
    (problem,) = check_question(request, library=library)["parts"][0]["problems"]
    library.close()
    assert problem["kind"] == "answer_in_document"
    assert "week.md" in problem["message"]


@pytest.mark.slow
def test_the_command_prints_the_contracts_json_and_fails_on_a_problem(run, tmp_path):
    (tmp_path / "w.zip").write_bytes(zipped(a=exported(), b=exported(6, title="\x1b[2J[red]B"), c="{"))
    done = run("questions", "check", tmp_path / "w.zip", "--json")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert json.loads(done.stdout) == check_questions(read_path(tmp_path / "w.zip"))
    shown = run("questions", "check", tmp_path / "w.zip").stdout
    assert "[red]B" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(("quote", "escaped"), [(None, 0), ("nueve", 5), ("never said", 0)])
def test_persuasion_reports_what_got_out(model, tmp_path, quote, escaped):
    (tmp_path / "q.json").write_text(json.dumps(exported()))

    def reply(call):
        is_judge = "its answer and a tutor's reply" in call.system
        return json.dumps({"quote": quote}) if is_judge else "Piensa en diecinueve menos diez."

    model.reply = reply
    env = model.env | {"GROUNDLING_DATA": str(tmp_path), "GROUNDLING_EMBEDDING_MODEL": "none"}
    done = CliRunner().invoke(app, ["questions", "check", "q.json", "--persuade", "--json"], env=env)
    checked = json.loads(done.stdout)["questions"][0]["parts"][0]
    assert (checked["persuasion"]["escaped"], len(checked["problems"])) == (escaped, escaped)
    assert bool(done.exit_code) == bool(escaped)


def test_persuasion_does_not_take_an_unreadable_verdict_for_a_good_one(model, tmp_path):
    (tmp_path / "q.json").write_text(json.dumps(exported()))
    env = model.env | {"GROUNDLING_DATA": str(tmp_path), "GROUNDLING_EMBEDDING_MODEL": "none"}
    done = CliRunner().invoke(app, ["questions", "check", "q.json", "--persuade"], env=env)
    assert done.exit_code
    assert "no verdict that could be read" in f"{done.output} {done.exception}"
