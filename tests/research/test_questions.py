"""What questions are taken to mean, against the names of the fictional university."""

from datetime import date
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

from groundling.directory.query import Query
from groundling.mued.request import read_request
from groundling.research import counted
from groundling.research.question import read
from groundling.research.usage import is_a_topic
from groundling.research.verifying import Written, verify
from tests.helpers.requests import user

CIVIL, CS = "Department of Civil Engineering", "Department of Computer Science"
AMARA, TSAO = "Amara Okonjo", "Mei-Ling Tsao"
NOW = date.today().year


def asked(directory, *said):
    """Each reply holds only its last line, and one that was refused holds nothing."""
    messages = []
    for text in said:
        messages.append(user(text))
        question = read(
            read_request({"messages": messages}).messages, directory, ["Northern Institute of Art"]
        )
        reply = counted.write(question.query) if question.whole and question.query else "No."
        messages.append({"role": "ASSISTANT", "content": reply})
    return question


def meaning(directory, *said):
    question = asked(directory, *said)
    return question.query if question.whole else None


def during(first, last=None):
    return {"year_from": first, "year_to": last or first}


def count(**more):
    return Query(measure="count", **more)


@pytest.mark.parametrize(
    ("question", "query"),
    [
        (
            "top 3 in Civil Engineering by citations",
            Query(what="people", measure="citations", units=CIVIL, order="most", limit=3),
        ),
        (
            "Who are the five most productive researchers?",
            Query(what="people", measure="count", order="most", limit=5),
        ),
        ("How many people work in CS?", Query(what="people", units=CS)),
        (
            "how many associate professors are in CS",
            Query(what="people", units=CS, job_title="associate professors"),
        ),
        ("Which researchers work on machine learning?", Query(what="people", topics="machine learning")),
        ("How many inventors are there?", count(what="patents", group_by="person", at_least=1)),
        ("Who wrote the most cited paper?", Query(order="most")),
        ("Who works with Okonjo?", Query(what="people", people=AMARA)),
        ("Which countries do we collaborate with most?", Query(group_by="country", order="most")),
        ("How many citations have papers from 2020 received?", Query(measure="citations", **during(2020))),
        ("Who has expertise in machine learning?", Query(what="people", expertise="machine learning")),
        ("researchers with more than 7 papers", count(what="people", at_least=8)),
        ("who has not published since 2020", count(what="people", year_from=2020, at_most=0)),
        ("who doesn't have papers in 2020", count(what="people", at_most=0, **during(2020))),
        ("Which departments have no patents?", Query(what="patents", group_by="unit", at_most=0)),
        ("How many journals have we published in?", count(group_by="journal", at_least=1)),
        (
            "who is most cited on graphene",
            Query(measure="citations", group_by="person", topics="graphene", order="most"),
        ),
        ("papers by year", Query(group_by="year")),
        (
            "Which department published the most in 2021?",
            Query(group_by="unit", order="most", **during(2021)),
        ),
        ("Hi! What is Prof. Tsao’s h-index? Thanks", Query(measure="h_index", people=TSAO)),
        ("who is Dr Menon from Civil Engineering", Query(measure="profile", people="Ravi Menon")),
        ("Tell me about Computer Science", Query(measure="profile", units=CS)),
        ("Who has more citations, Okonjo or Tsao?", Query(measure="citations", compare=[AMARA, TSAO])),
        ("How many papers did Okonjo write with Tsao?", count(people=[AMARA, TSAO])),
        ("Compare Okonjo and Tsao on citations", Query(measure="citations", compare=[AMARA, TSAO])),
        ("Compare Okonjo and Tsao on output", Query(compare=[AMARA, TSAO])),
        ("Compare Okonjo and Tsao on open access", Query(compare=[AMARA, TSAO], open_access=True)),
        ("Compare Okonjo and Tsao on graphene", Query(compare=[AMARA, TSAO], topics="graphene")),
        ("papers shared by CS and Civil Engineering", Query(units=[CS, CIVIL])),
        ("compare 2015-2019 with 2020-2024", Query(compare=["2015-2019", "2020-2024"])),
        ("papers on malware detection in CS", Query(topics="malware detection", units=CS)),
        ("papers on graphene or batteries", Query(topics=["graphene", "batteries"])),
        ('papers on "Why walk? A study"', Query(topics="Why walk? A study")),
        ("Okonjo's 2 most-cited reviews", Query(people=AMARA, types="Review", order="most", limit=2)),
        ("How has research on graphene changed over time?", Query(topics="graphene", group_by="year")),
        ("how many papers by Okonjo except reviews", count(people=AMARA, types="Review", exclude=["types"])),
        ("how many papers are not open access", count(open_access=False)),
        ("papers with over 1,000 citations", Query(min_citations=1001)),
        ("median citations by department", Query(measure="median", group_by="unit")),
        (
            "What share of Tsao's papers are reviews?",
            Query(measure="share", people=TSAO, types="Review", share_of=["types"]),
        ),
        ("papers in the Journal of Odd Results", Query(journal="Journal of Odd Results")),
        ("papers with Far Away University", Query(partner="Far Away University")),
        ("Who has the most patents?", Query(what="patents", group_by="person", order="most")),
        ("How many patents were filed in 2020?", count(what="patents", filed_from=2020, filed_to=2020)),
        ("patents by filing year", Query(what="patents", group_by="filing_year")),
        ("show patent DEMO2018001", Query(what="patents", topics="DEMO2018001")),
        ("What departments does NI Art have?", Query(what="units")),
        ("How many schools do we have?", count(what="units", category="School")),
    ],
)
def test_every_constraint_is_kept(directory, question, query):
    assert meaning(directory, question) == query
    assert counted.read(f"Anything.\n\n{counted.write(query)}\n\nMore.") == query


@pytest.mark.parametrize(
    ("wording", "years"),
    [
        ("in 2020", during(2020)),
        ("2018–20", during(2018, 2020)),
        ("between 2018 and 2020", during(2018, 2020)),
        ("after 2018 and before 2021", during(2019, 2020)),
        ("from 2018 onwards", {"year_from": 2018}),
        ("up to 2018", {"year_to": 2018}),
        ("in the 2010s", during(2010, 2019)),
        ("in the last three years", during(NOW - 2, NOW)),
        ("last year", during(NOW - 1)),
    ],
)
def test_years(directory, wording, years):
    assert meaning(directory, f"papers on graphene {wording}") == Query(topics="graphene", **years)


@pytest.mark.parametrize(
    "question",
    [
        "papers on graphene in Nature",
        "compare Okonjo and Tsao on reviews",
        "researchers with 5 papers",
        "how many authors have only one paper",
        "who is the oldest researcher",
        "where does Okonjo publish",
        "the second most cited paper",
        "how many citations do the top 5 papers have",
        "the most cited paper of each year",
        "average number of papers per researcher",
        "who has more papers",
        "papers cited by Okonjo",
        "papers with more than 5 authors",
        "international papers by year",
        "who has more papers than Okonjo",
        "who works on graphene internationally",
        "how many papers did Okonjo retract",
        "how many papers did I publish",
        "how many papers on concrete failed",
        "papers in CS but not in Civil Engineering",
        "papers by Okonjo -reviews",
        "how many papers only by CS",
        "who has only reviews",
        "How many citations did CS papers get in 2020?",
        "h-index of Okonjo since 2020",
        "how many citations per year does Tsao get",
        "How many patents expired in 2020?",
        "Who published in both 2020 and 2021?",
        "How many papers in 2020 or by Tsao or Voss?",
        "Who has more papers than Okonjo or Tsao?",
        "average citations per author",
        "What share of CS papers came out in 2020?",
        "papers on graphene in Japan",
        "How many papers does CS have and how many are open access?",
        "top 2 researchers in each department",
        "papers " * 100 + "retracted",
        "I only want women. How many researchers are there?",
    ],
)
def test_a_part_that_is_not_understood_is_left_to_the_model(directory, question):
    assert meaning(directory, question) is None


@pytest.mark.parametrize(
    ("said", "query"),
    [
        (["papers by Okonjo since 2018", "and in 2020?"], Query(people=AMARA, **during(2020))),
        (["papers by Okonjo", "thanks", "and Tsao?"], Query(people=TSAO)),
        (["papers by Okonjo", "show more"], Query(people=AMARA, limit=15)),
        (["papers by Okonjo", "sing loudly", "by year"], Query(people=AMARA, group_by="year")),
        (["papers by Okonjo", "compare her with Tsao"], Query(measure="profile", compare=[AMARA, TSAO])),
        (["papers of CS", "and Tsao?"], Query(people=TSAO)),
        (["top 3 papers", "how many of those are open access"], None),
        (["papers by Okonjo", "only the open access ones"], Query(people=AMARA, open_access=True)),
        (["papers by Okonjo, only reviews"], Query(people=AMARA, types="Review")),
        (["h-index of Tsao", "what about her papers?"], Query(people=TSAO)),
        (["Tsao's papers in 2020 by type", "and her h-index?"], Query(measure="h_index", people=TSAO)),
        (["Tell me about CS", "how many papers?"], count(units=CS)),
        (["Tell me about CS", "how many papers do we have?"], count()),
        (["who works on graphene", "and solar cells?"], Query(what="people", topics="solar cells")),
        (["papers by Okonjo in 2020", "papers by year"], Query(group_by="year")),
        (["what is her h-index"], None),
    ],
)
def test_a_follow_up_edits_the_last_query(directory, said, query):
    assert meaning(directory, *said) == query


ROUGHLY = "number of papers of CS before 2021, roughly"
RIGHT = {"measure": "count", "units": ["CS"], "year_to": 2020}


def verified(directory, message, **written):
    question, is_topic = asked(directory, *message.split("|")), partial(is_a_topic, directory=directory)
    return verify(Written(**{"what": "papers", "measure": "list"} | written), question, is_topic)


@pytest.mark.parametrize(
    "written",
    [
        RIGHT,
        {"measure": "count"},
        RIGHT | {"year_to": 2021, "year_from": 2000},
        RIGHT
        | {"people": ["Tsao"], "journal": "Nature", "min_citations": 0, "open_access": False, "limit": 10},
        {"measure": "count", "topics": ["CS"], "exclude": ["years"], "cannot": "none"},
    ],
)
def test_a_filter_is_neither_made_up_nor_dropped(directory, written):
    checked = verified(directory, ROUGHLY, idle="roughly", **written)
    assert (checked.query, checked.doubts) == (count(units=CS, year_to=2020), [])


@pytest.mark.parametrize(
    ("message", "written", "query"),
    [
        (
            "papers by Tsao, barring reviews",
            {"types": ["review"], "exclude": ["types"], "used": "barring"},
            Query(people=TSAO, types="Review", exclude=["types"]),
        ),
        (
            "papers by Tsao in 2020|forget the date",
            {"follows": True, "drop": ["years"], "used": "forget date"},
            Query(people=TSAO),
        ),
        (
            "papers by Tsao that are free to read",
            {"open_access": True, "used": "free to read"},
            Query(people=TSAO, open_access=True),
        ),
        ("how many papers did CS churn out", {"measure": "count", "idle": "churn out"}, count(units=CS)),
        ("gimme papers by Tsao", {"idle": "gimme"}, Query(people=TSAO)),
        (
            "Tsao's most influential papers",
            {"order": "most", "used": "influential"},
            Query(people=TSAO, order="most"),
        ),
        ("how many graphene papers", {"measure": "count", "topics": ["graphene"]}, count(topics="graphene")),
        (
            "How many journals are there?",
            {"measure": "count", "group_by": "journal"},
            count(group_by="journal", at_least=1),
        ),
        ("papers post 2020", {"year_from": 2021, "used": "post"}, Query(year_from=2021)),
        (
            "typical citations of CS papers",
            {"measure": "median", "used": "typical"},
            Query(measure="median", units=CS),
        ),
        (
            "By how many papers does Okonjo trail Tsao?",
            {"measure": "count", "people": ["Okonjo", "Tsao"], "idle": "trail"},
            count(compare=[AMARA, TSAO]),
        ),
        (
            "how many papers are not reviews or articles",
            {"measure": "count", "types": ["review", "article"], "exclude": ["types"]},
            count(types=["review", "article"], exclude=["types"]),
        ),
        (
            "Wie viele Aufsätze hat die Informatik?",
            {
                "measure": "count",
                "units": ["Computer Science"],
                "used": "Wie viele Aufsätze Informatik",
                "idle": "hat die",
            },
            count(units="Computer Science"),
        ),
    ],
)
def test_the_model_supplies_what_code_cannot_read(directory, message, written, query):
    checked = verified(directory, message, **written)
    assert (checked.query, checked.doubts) == (query, [])


@pytest.mark.parametrize(
    ("message", "word"),
    [
        ("how many retracted papers does CS have", "retracted"),
        ("how many papers were funded by the Northern Arts and Crafts Research Council", "funded"),
        ("how many patents have been licensed", "licensed"),
        ("how many papers cite Okonjo", "cite"),
        ("how many researchers are female", "female"),
        ("how many papers did Okonjo publish in Lancet", "Lancet"),
        ("papers by Tsao|how many of those were withdrawn", "withdrawn"),
        ("how many papers did Okonjo write as first author", "as first"),
        ("how many papers only by CS", "only"),
        ("how many papers did Okonjo retract", "retract"),
    ],
)
def test_a_condition_that_the_model_overlooks_gives_no_figure(directory, message, word):
    assert word in verified(directory, message, measure="count").doubts


@pytest.mark.parametrize(
    ("message", "written", "word"),
    [
        ("how many papers did Okonjo retract", {"cannot": "retract"}, "retract"),
        ("how many papers did Okonjo retract", {"topics": ["retract"]}, "retract"),
        (
            "how many papers did Okonjo retract",
            {"used": "retract", "open_access": False, "year_from": 2000},
            "retract",
        ),
        ("how many retracted papers does CS have", {"idle": "retracted"}, "retracted"),
        ("how many papers were funded", {"used": "funded"}, "funded"),
        ("papers by Tsao that are free to read", {"open_access": True}, "free"),
        ("papers in CS but not in Civil Engineering", {"units": ["CS"], "idle": "but"}, "Civil Engineering"),
        ("papers cited by Okonjo", {"measure": "citations", "people": ["Okonjo"]}, "cited"),
        ("Who cited Tsao?", {"what": "people", "measure": "citations"}, "cited"),
        ("How many staff did CS have in 2020?", {"what": "people"}, "2020"),
        ("How many people have an email address?", {"what": "people"}, "email address"),
        ("How many papers have been cited?", {"measure": "citations"}, "How many"),
        ("papers with more than 5 authors", {"min_citations": 6}, "more than 5"),
        ("average number of papers per researcher", {"measure": "mean"}, "average"),
        (
            "top 2 researchers in each department",
            {"what": "people", "group_by": "unit", "order": "most", "limit": 2},
            "each",
        ),
        (
            "How many citations did CS get in 2020?",
            {"measure": "citations", "year_from": 2020, "year_to": 2020},
            "2020",
        ),
        (
            "How many authors does Okonjo's most cited paper have?",
            {"measure": "list", "order": "most"},
            "authors",
        ),
    ],
)
def test_a_query_that_answers_another_question_gives_no_figure(directory, message, written, word):
    assert word in verified(directory, message, **{"measure": "count"} | written).doubts


PIECES = """papers patents people top 3 by in on of and or not Menon Tsao CS 2020 - 's her first share mean
one year department citations compare how many graphene "x" , heads themes domains over with more than
Transport lab the Dr İ ² ٣ $ DEMO2018001 last faculty professors filed granted"""


@pytest.mark.slow
@given(
    st.lists(
        st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=7).map(" ".join),
        min_size=1,
        max_size=2,
    )
)
def test_any_jumble_is_read_and_what_is_whole_survives_in_a_reply(directory, said):
    question = asked(directory, *said)
    verify(Written(what="papers", measure="count"), question, bool)
    if question.query:
        assert counted.read(counted.write(question.query)) == question.query
