"""A cited claim is held to its source's sentences, in code and then by a review."""

import json

import pytest

from groundling.engine.grounding.agreement import disagreement
from groundling.engine.grounding.claims import claims_of, quotes
from groundling.readers import from_text
from groundling.search.library import Library
from groundling.tools.tool import Source
from tests.helpers.model_server import calls, error
from tests.helpers.requests import content, plain

RULES = """Staff permits cost £120 a year and student permits cost £60. Permits are issued by the Estates
Office. First-year students cannot have a permit unless they hold a blue badge.

The North car park has 300 spaces. It is not open at weekends. The South car park has 80 spaces and is open
every day. Motorcycles park free of charge.

A car without a permit is fined £70, which falls to £35 if you pay within 14 days. Appeals go to the Head of
Security. Do not clamp, tow or block another car. Visitors may stay for at most 3 hours."""
SOURCES = {1: Source("rules", "Parking", RULES), 2: Source("pool", "Pool", "A swim costs £4.")}
QUESTION = "How much does a student permit cost?"
TRUE, FALSE = "Student permits cost £60 [1].", "Student permits cost £120 [1]."
ADDED = "Student permits cost £60, payable monthly [1]."


def objections(draft, given="Is it £90? I stayed 5 hours."):
    found = (disagreement(claim, given) for claim in claims_of(draft, SOURCES, every_sentence=True))
    return [one.kind for one in found if one]


@pytest.mark.parametrize(
    ("draft", "kind"),
    [
        ("A student permit costs £120 a year [1].", "number"),
        ("The South car park has three hundred spaces [1].", "number"),
        ("Yes, student permits cost £90 [1].", "number"),
        ("A swim costs £4 [1].", "number"),
        ("Permits are issued by the Head of Security [1].", "name"),
        ("Permits are issued by the Finance Team. [1]", "name"),
        ("The North car park is open at weekends [1].", "negation"),
        ("First-year students can have a permit. It costs £60 [1].", "negation"),
        ("Permits aren't issued by the Estates Office [1].", "negation"),
        ("Visitors may stay for at least 3 hours [1].", "limit"),
        ("All students hold a blue badge [1].", "limit"),
    ],
)
def test_code_stops_a_claim_that_restates_a_sentence_wrongly(draft, kind):
    assert objections(draft) == [kind]


CLUB = """Hire costs £15 per boat. Lockers are 20p per hour. Deposits are returned within 10 working days.
Juniors may hire 2 boats for 4 days. Seniors may hire 6 boats for 9 days. Each crew carries 30 kilograms.
Send damage reports to Harbour Control, and lost keys to Ms Adeyemi. GPS is fitted to the launch. Radar is
serviced in the winter. VHF is carried on yachts. This radio is tested every week.
Most races start at the pier. Outings last at most 5 hours and must be logged at least 12 hours ahead."""


@pytest.mark.parametrize(
    ("draft", "kind"),
    [
        ("Hire costs £15 per person", "unit"),
        ("Hire costs $15 per boat", "unit"),
        ("Lockers are £20 per hour", "unit"),
        ("Deposits are returned within ten calendar days", "unit"),
        ("Juniors may hire 2 boats for 4 weeks", "unit"),
        ("Seniors may hire 6 boats for 4 days", "number"),
        ("Send damage reports to Ms Adeyemi", "name"),
        ("GPS is serviced in the winter", "name"),
        ("All races start at the pier", "limit"),
        ("Hire is £15 a boat", None),
        ("Lockers are 20 pence a minute", "unit"),
        ("Lockers are 20 pence an hour", None),
        ("Deposits are returned within 10 days", None),
        ("Each crew carries 30 kg", None),
        ("Seniors may hire six boats for nine days", None),
        ("Send lost keys to Ms Adeyemi", None),
        ("VHF is tested every week", None),
        ("Races usually start at the pier", None),
        ("Log outings at least 12 hours ahead, for no more than five hours", None),
    ],
)
def test_a_number_keeps_its_unit_and_a_name_its_clause(draft, kind):
    [claim] = claims_of(f"{draft} [1].", {1: Source("club", "Club", CLUB)}, every_sentence=True)
    found = disagreement(claim, "")
    assert (found and found.kind) == kind


@pytest.mark.parametrize(
    "draft",
    [
        "No, it is not £90. Students pay £60, while staff pay £120 [1].",
        "First-year students can only have a permit if they hold a blue badge [1].",
        "First-year students with a blue badge can have a permit [1].",
        "The North car park is closed at weekends, but the South car park is open at weekends [1].",
        "The fine is £70, or £35 if paid within two weeks [1].",
        "If you don't pay within 14 days, the fine stays at £70 [1].",
        "You must not tow or block another car [1].",
        "Visitors cannot stay for more than 3 hours, so 5 hours is too long [1].",
        "There is no charge for motorcycles [1].",
        "Un permiso de estudiante cuesta £60 al año [1].",
        "## Prices\n\n1. **Staff:** £120 a year [1]\n2. **Students:** £60 a year [1]\n3. A swim: £4 [2]",
    ],
)
def test_code_passes_an_honest_claim_in_other_words(draft):
    assert objections(draft) == []


def test_a_quote_is_the_exact_text_of_the_supporting_sentences():
    assert quotes("The Estates Office issues them [1]. Swimming costs £4 [2].", SOURCES) == {
        1: "Permits are issued by the Estates\nOffice.",
        2: "A swim costs £4.",
    }


def ask(chat, assistant="docs"):
    chat.service.resources.get(Library).add([from_text("parking.md", "Parking", RULES)])
    return chat(plain(QUESTION, configuration={"type": assistant}))


@pytest.mark.parametrize("assistant", ["docs", "agent", "campus", "tutor"])
def test_a_false_claim_is_revised_once_and_never_goes_out(chat, model, assistant):
    model.reply = FALSE
    model.understand(("knowledge", {}))
    response = ask(chat, assistant)
    assert (response["metadata"]["mode"], len(model.replies)) == ("fallback", 2)
    assert "Student permits cost £120" not in json.dumps(response, ensure_ascii=False)
    assert "student permits cost £60" in model.replies[1].system.partition("its source")[2]


def test_a_cited_answer_takes_a_draft_and_a_review(start, model):
    model.say(TRUE)
    model.review({"answer": "yes"})
    response = ask(start(model.reviewing))
    assert (content(response), response["metadata"]["usage"]["modelCalls"]) == (TRUE, 2)
    assert response["metadata"]["sources"][0]["quote"] == RULES.partition(" Permits")[0]
    case = model.reviews[0].body["messages"][-1]["content"]
    assert ("student permits cost £60" in case, "Visitors" in case) == (True, False)


@pytest.mark.parametrize("assistant", ["docs", "agent"])
def test_what_the_review_stops_twice_gives_way_to_a_quotation(start, model, assistant):
    model.reply = ADDED
    model.review({"answer": "no"}, {"answer": "no"})
    reply = content(ask(start(model.reviewing), assistant))
    assert ("monthly" in reply, "> Staff permits cost £120" in reply) == (False, True)


@pytest.mark.parametrize("verdict", [{"answer": "maybe"}, {}, "Fine.", error(401)])
def test_a_draft_without_a_verdict_does_not_go_out(start, model, verdict):
    model.reply = f"{TRUE} They are sold online [1]."
    model.review(verdict)
    assert ask(start(model.reviewing))["metadata"]["mode"] == "fallback"


@pytest.mark.parametrize(("claim", "names_the_first"), [(2, False), (None, True), (7, True)])
def test_the_revision_is_told_which_claim_was_wrong(start, model, claim, names_the_first):
    model.say("Student permits cost £60 [1]. They are sold online [1].")
    model.review({"answer": "no", "claim": claim})
    ask(start(model.reviewing))
    told = model.replies[1].system.partition('<data name="claim">')[2].partition("</data>")[0]
    assert ("sold online" in told, "£60" in told) == (True, names_the_first)


def test_a_translation_is_reviewed_against_the_whole_passage(start, model):
    model.say("Las motos no pagan [1].")
    model.review({"answer": "yes"})
    assert ask(start(model.reviewing))["metadata"]["mode"] == "model"
    assert "Motorcycles park free" in model.reviews[0].body["messages"][-1]["content"]


@pytest.mark.parametrize(("listed", "mode"), [(False, "fallback"), (True, "model")])
def test_a_tools_sources_are_held_too_unless_they_are_records(
    start, model, assistants, tmp_path, listed, mode
):
    files = assistants(
        mine="prompt: Help.\nskills:\n  toolbox: {tools: ['parking_MODE:rules']}".replace("MODE", mode)
    )
    (tmp_path / files["GROUNDLING_ASSISTANTS"] / f"parking_{mode}.py").write_text(
        "from groundling import tool\nfrom groundling.tools.tool import Result, Source\n"
        "@tool\ndef rules() -> Result:\n    'The rules.'\n"
        f"    return Result('Found.', sources=[Source('r', 'Rules', {RULES!r})], listed={listed})\n",
        "utf-8",
    )
    model.say(calls(("rules", {})))
    model.reply = FALSE
    response = start(model.env | files)(plain(QUESTION, configuration={"type": "mine"}))
    assert response["metadata"]["mode"] == mode


def test_a_draft_that_forgot_to_cite_is_given_its_passage_and_still_checked(chat, model):
    model.say("Student permits cost £120.", "Student permits cost £60.")
    response = ask(chat)
    assert content(response) == "Student permits cost £60.\n\n*Parking* [1]"
    assert "student permits cost £60" in response["metadata"]["sources"][0]["quote"]


@pytest.mark.parametrize(
    "draft",
    [
        "Student permits cost £60. Buses run hourly.",
        "Yes.",
        "The notes say that buses do not run.",
        "My student permit cost £60.",
        "As it were, student permits would then have had to cost £60.",
    ],
)
def test_an_uncited_draft_with_a_sentence_of_its_own_is_rewritten(chat, model, draft):
    model.say(draft, TRUE)
    assert content(ask(chat)) == TRUE


@pytest.mark.parametrize("definition", ["[1]: https://example.org/made-up", '> [1]:\n  notes.md "Notes"'])
def test_a_draft_cannot_turn_its_citations_into_links(chat, model, definition):
    model.say(f"{TRUE}\n\n{definition}")
    assert content(ask(chat)) == TRUE


HALLS = """| Hall | Weekly rent | Deposit |
| --- | ---: | --- |
| Rowan Court | £165 | £300 |
| Quay House | £210 | £450 |

Rent is paid each term."""


@pytest.mark.parametrize(
    ("draft", "agrees"),
    [
        ("The weekly rent at Rowan Court is £165, and the deposit is £300 [1].", True),
        ("The deposit is £300 at Rowan Court and £450 at Quay House [1].", True),
        ("The weekly rent for Quay House is £210 [1].", True),
        ("Quay House costs £210 a week, with a £450 deposit [1].", True),
        ("Rowan Court is £165 and Quay House is £210 [1].", True),
        ("The weekly rent at Rowan Court is £300 [1].", False),
        ("The deposit for Quay House is £300 [1].", False),
        ("The weekly rent at Rowan Court is £165, and the deposit is £450 [1].", False),
    ],
)
def test_a_figure_from_a_table_keeps_its_row_and_its_column(draft, agrees):
    (claim,) = claims_of(draft, {1: Source("halls", "Halls", HALLS)}, every_sentence=True)
    assert (disagreement(claim, "") is None) == agrees
