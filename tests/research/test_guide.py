"""The bundled assistant on the fictional university. Figures are checked against the demo's own file."""

import asyncio
import csv
import json
from importlib.resources import files as package_files

import pytest

from groundling.directory.directory import Directory
from groundling.engine.exact import mark_chosen
from groundling.engine.starting import start_skills
from groundling.engine.toolset import Toolset, readable_tools
from groundling.engine.turn import Turn
from groundling.files import read_yaml
from groundling.mued.request import read_request
from groundling.research.demo.load import FOLDER
from groundling.research.structure import briefing
from tests.helpers.model_server import calls
from tests.helpers.requests import Conversation, content, plain
from tests.helpers.serving import events, serving
from tests.helpers.shim import OFFLINE
from tests.helpers.skills import steps
from tests.research.importing.test_importer import add

BUNDLED = package_files("groundling.assistants")
PAPERS = [
    line.split(" | ")
    for theme in read_yaml(FOLDER / "papers.yaml").values()
    for some in theme.values()
    for line in some
]
OKONJO = [paper for paper in PAPERS if "aokonjo" in paper[3].split()]
BEST = max(OKONJO, key=lambda paper: int(paper[1]))
FICTIONAL = "\n\nThis is demo data. The university and its people are fictional."
# No shortcut takes it.
VAGUE = "Sketch the career of Amara Okonjo"
PROFILE = calls(("get_faculty_profile", {"name": "Okonjo"}))
PROFILED = "\n\nCounted: papers; measure = profile; people = Okonjo."


def mode(response):
    return response["metadata"]["mode"]


def tools_of(turn):
    return asyncio.run(readable_tools([mark_chosen(asyncio.run(start_skills(turn))[0])]))


def turn_for(chat, message="Hello"):
    return Turn(read_request(plain(message)), chat.service.default, chat.service.resources)


@pytest.fixture
def modelled(start, demo, model):
    """Its first message is understood as one that no single query answers."""
    model.understand({"what": "other", "measure": "list"})
    return start({**demo, **model.env})


@pytest.fixture
def extended(start, demo, assistants):
    def make(skills, **env):
        files = assistants(mine=json.dumps({"extends": "research", "skills": skills}))
        return start({**demo, **files, "GROUNDLING_ASSISTANT": "mine", **env})

    return make


def test_a_list_has_a_headline_items_the_total_and_sources(modelled, model):
    response = modelled(plain("top 2 papers by Okonjo"))
    first, _ = response["metadata"]["sources"]
    assert (mode(response), model.replies) == ("shortcut", [])
    assert f"**{len(OKONJO)} papers** by Amara Okonjo" in content(response)
    assert f"Showing 2 of {len(OKONJO)}" in content(response)
    assert (first["title"], first["details"]["citation_count"]) == (BEST[4], int(BEST[1]))
    assert (first["details"]["kerberos"], first["details"]["faculty_name"]) == ("aokonjo", "Amara Okonjo")


def test_derived_figures_are_labelled(guide):
    citations = sum(int(paper[1]) for paper in OKONJO)
    assert f"{citations} citations (derived)" in content(guide(plain("citations of Okonjo")))


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("patents filed in Brazil", "no country called “Brazil”"),
        ("h-index of Menon", "Which do you mean?\n\n1. **Priya Menon**"),
        ("patents filed in 2022", "** filed in 2022."),
        ("patents filed between 2020 and 2022", "** filed from 2020 to 2022."),
        ("patents in 2022", "Years are those of publication, not of filing."),
        ("Compare two faculty members", "both names"),
        ("Who has expertise in machine learning?", "**1 person** with expertise in"),
        ("papers with between 10 and 50 citations", "cited 10 to 50 times."),
        ("papers from 2022 to 2018", "2022 is after 2018"),
        ("Who heads Civil Engineering?", "**Prof. Amara Okonjo** heads"),
        ("What domains are in Infrastructure and Cities?", "- Water Resources"),
        ("which centres are there", "- Centre for Energy Studies"),
        ('papers on "<b>[x](y)*"', r"“\<b>(x)(y)\*”"),
    ],
)
def test_plain_answers(guide, question, said):
    response = guide(plain(question))
    assert (mode(response), said in content(response)) == ("shortcut", True), content(response)


def test_with_no_citation_counts_nothing_is_said_to_be_most_cited(start, tmp_path):
    authors = ["Zed, Zoe and Ash, Al", "Zed, Zoe", "Mow, Mo"]
    entries = (
        f"@article{{k{n}, title={{Work {n}}}, author={{{by}}}, year=2020}}" for n, by in enumerate(authors)
    )
    (tmp_path / "works.bib").write_text("\n".join(entries))
    env = {"GROUNDLING_DATA": str(tmp_path / "bib"), "GROUNDLING_ASSISTANT": "research"}
    add(env | OFFLINE, tmp_path / "works.bib")
    guide = start(env)
    for question in ("top 1 by citations", "top 1 by h-index"):
        assert "not known:\n\n1. **Zoe Zed** · 2 papers" in content(guide(plain(question)))
    for question in ('most cited authors on "work"', "mean citations", "papers with over 3 citations"):
        assert "has no data on citations" in content(guide(plain(question)))
    for question in ("most cited papers", "who is Zoe Zed"):
        assert "most cited" not in content(guide(plain(question))).lower()


def test_a_web_of_science_export_answers_for_closed_papers_partners_and_either_author(start, tmp_path):
    records = [("Zed, Zoe", "OA gold\n"), ("Ash, Al", ""), ("Zed, Zoe\n   Ash, Al", ""), ("Mow, Mo", "")]
    places = "C1 Home Univ, Dept Phys, Town, England.\n"
    tagged = (
        f"PT J\nAU {by}\nTI Work {n}\n{places}{'   Kiyora Univ, Town, Japan.' * (not n)}\nPY 2020\n{mark}ER\n"
        for n, (by, mark) in enumerate(records)
    )
    (tmp_path / "wos.txt").write_text("FN Clarivate Analytics Web of Science\nVR 1.0\n" + "\n".join(tagged))
    env = {"GROUNDLING_DATA": str(tmp_path / "wos"), "GROUNDLING_ASSISTANT": "research"}
    add(env | OFFLINE, tmp_path / "wos.txt")
    guide = start(env)
    assert "**3 papers** that are not open" in content(guide(plain("how many papers are not open access")))
    assert "**1 paper** written with" in content(guide(plain("papers with Kiyora University")))
    assert "**3** between them" in content(guide(plain("how many papers by Zed or Ash")))
    none_open = content(guide(plain("who has no open access papers")))
    assert [name in none_open for name in ("Ash", "Mow", "Zed")] == [True, True, False]


def test_papers_whose_access_is_not_known_are_counted_beside_the_figure(start, tmp_path):
    works = [
        {
            "id": f"https://openalex.org/W{n}",
            "title": f"Work {n}",
            "publication_year": 2020,
            "authorships": [],
            "open_access": {"is_oa": mark},
        }
        for n, mark in enumerate([True, False, None, None])
    ]
    (tmp_path / "works.jsonl").write_text("\n".join(map(json.dumps, works)))
    env = {"GROUNDLING_DATA": str(tmp_path / "oa"), "GROUNDLING_ASSISTANT": "research"}
    add(env | OFFLINE, tmp_path / "works.jsonl")
    guide = start(env)
    for question in ("how many papers are not open access", "what share of papers are open access"):
        assert "not known for 2 papers" in content(guide(plain(question))).partition("\n")[0]
    assert "not known" not in content(guide(plain("open access papers in 2021")))


@pytest.mark.parametrize(
    ("some", "none"),
    [
        ("how many people have at least 1 patent", "who has no patents"),
        ("how many types in 2020 have at least 1 paper", "which types have no papers in 2020"),
    ],
)
def test_those_with_none_are_found(guide, some, none):
    def listed(question):
        return {
            line.split(":")[0] for line in content(guide(plain(question))).split("\n") if line[:2] == "- "
        }

    assert listed(some)
    assert listed(none)
    assert not listed(some) & listed(none)


def test_a_unit_is_meant_by_its_title_and_not_by_a_word_from_within_it(start, demo, tmp_path):
    rows = [
        "Name,Department",
        "Ana Cruz,Centre for Women’s Health",
        "Bo Li,Polar Institute for Nature Research",
    ]
    (tmp_path / "staff.csv").write_text("\n".join(rows))
    add(demo | OFFLINE, tmp_path / "staff.csv")
    guide = start(demo)
    for unit in ("the Centre for Women's Health", "Polar", "the Nature Institute"):
        response = guide(plain(f"Who works in {unit}?"))
        assert (mode(response), "**1 person** in" in content(response)) == ("shortcut", True), unit
    assert mode(guide(plain("How many papers in Nature?"))) == "fallback"


def test_the_starters_need_no_model_and_one_gives_a_chart(guide):
    responses = [guide(plain(starter)) for starter in read_yaml(BUNDLED / "research.yaml")["starters"]]
    assert {mode(response) for response in responses} == {"shortcut"}
    assert any(response["metadata"].get("charts") for response in responses)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("papers by Zorblax Quux", "no person called “Zorblax Quux”"),
        ("people in the Department of Astrology", "no unit called"),
        ("Compare Okonjo and Tsao on unicorns", "no topic called “unicorns”"),
        ("who works on unicorns", "Nobody in the directory has papers on “unicorns”"),
        ("who works on graphene chief", "does have papers on “graphene” alone"),
        ("crack propagation", "instead: papers; topics = crack propagation."),
    ],
)
def test_with_no_model_a_name_that_the_data_lacks_is_taken_for_what_it_looks_like(guide, question, said):
    response = guide(plain(question))
    assert said in content(response)


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("how many papers did Okonjo supervise", "supervise”"),
        ("Who is the youngest researcher?", "“youngest”"),
        ("papers cited by Okonjo", "could not make one query"),
        ("Compare Okonjo and Tsao on citations since 2019", "could not make one query"),
        ("Rank departments on citations", "“citations”"),
        ("sing loudly", "“sing loudly”"),
        ("how many citations did Okonjo get in 2020", "could not make one query"),
    ],
)
def test_what_was_not_read_gets_a_reason_and_no_figures(guide, question, reason):
    reply = content(guide(plain(question)))
    assert reason in reply.partition("\n")[0]
    assert "You could ask" in reply
    assert "**" not in reply


def test_a_question_that_one_query_answers_takes_one_call_and_is_cached(start, demo, model):
    chat = start({**demo, **model.env, "GROUNDLING_REPLY_CACHE_SECONDS": "600"})
    model.understand({"what": "papers", "measure": "count", "people": ["Okonjo"], "idle": "size haul"})
    question = plain("What is the size of Okonjo's paper haul?")
    response = chat(question)
    assert content(response).startswith(f"The directory has **{len(OKONJO)} papers** by Amara")
    assert (mode(response), response["metadata"]["usage"]["modelCalls"]) == ("model", 1)
    assert chat(question)["metadata"]["cached"]


def test_a_word_that_the_model_overlooks_gets_an_offer_and_the_figure_waits_for_a_yes(start, demo, model):
    model.understand({"what": "papers", "measure": "count", "people": ["Okonjo"]})
    talk = Conversation(start({**demo, **model.env}))
    offer = content(talk.say("how many papers did Okonjo retract"))
    assert ("could not apply: “retract”" in offer, f"{len(OKONJO)} papers" in offer) == (True, False)
    assert f"**{len(OKONJO)} papers** by Amara Okonjo" in content(talk.say("Yes, please"))


def test_an_offer_that_is_passed_over_leaves_nothing_behind(guide):
    talk = Conversation(guide)
    talk.say("papers by Tsao")
    assert "Say yes" in content(talk.say("how many papers did Okonjo retract"))
    assert "by Mei-Ling Tsao in 2020" in content(talk.say("and in 2020?"))
    assert "The directory has" not in content(talk.say("yes"))


def test_after_an_unreadable_understanding_a_draft_starts_from_what_code_read(start, demo, model):
    chat, true = start({**demo, **model.env}), f"Okonjo has {len(OKONJO)} papers."
    model.understand("no JSON", "no JSON")
    model.say(true, "Tsao has 6 papers.", "Tsao has 6 papers.")
    assert (
        content(chat(plain("tot up the papers of Okonjo")))
        == f"{true}\n\nCounted: papers; people = Amara Okonjo.{FICTIONAL}"
    )
    refused = chat(plain("tot up the papers of Okonjo now"))
    assert (content(refused).startswith("I did not understand"), "sources" in refused["metadata"]) == (
        True,
        False,
    )


def test_the_items_of_a_list_that_was_cut_are_not_counted(modelled, model):
    draft = "Amara Okonjo (2 papers) leads."
    model.say(calls(("search_research", {"department": "CE", "limit": 2})), draft, draft)
    assert mode(modelled(plain(VAGUE))) == "fallback"


def test_of_several_who_fit_one_is_chosen_in_the_next_message(guide):
    for choice in ("the second one", "Ravi", "the one in Civil Engineering"):
        talk = Conversation(guide)
        talk.say("papers by Menon since 2019")
        assert "** by Ravi Menon from 2019 onwards" in content(talk.say(choice))


@pytest.mark.slow
def test_a_school_has_the_people_of_its_departments(run, tmp_path):
    staff, env = tmp_path / "staff.csv", {"GROUNDLING_DATA": str(tmp_path / "data"), **OFFLINE}
    staff.write_text("Name,Department,School\nAda Roe,Department of Law,School of Arts\n")
    run("directory", "import", staff, env=env)
    assert "School of Arts (School; people: 1)" in run("directory", "units", env=env).stdout


def test_the_query_command_has_no_limit_and_keeps_text_as_text(run, demo, tmp_path):
    everything = json.loads(run("directory", "query", "{}", "--json", env=demo).stdout)
    assert len(everything["rows"]) == everything["result"]["papers"]["total"] == len(PAPERS)
    (tmp_path / "works.bib").write_text('@article{k, title={=1+1, "or so"}, author={Zed, Zoe}, year=2020}')
    add(demo | OFFLINE, tmp_path / "works.bib")
    (row,) = csv.DictReader(run("directory", "query", "{}", "--csv", env=demo).stdout.splitlines())
    assert (row["title"], row["year"]) == ('\'=1+1, "or so"', "2020")
    assert "colour" in run("directory", "query", '{"colour": 1}', env=demo).stderr


def test_a_follow_up_may_point_into_the_last_reply(guide):
    talk = Conversation(guide)
    second = content(talk.say("top 3 researchers by citations")).split("2. **")[1].split("**")[0]
    assert content(talk.say("tell me about the second one")).startswith(f"**{second}** has")


def test_an_empty_or_unreadable_directory_is_said_to_be_so(start, demo, tmp_path):
    assert "groundling directory import" in content(start(GROUNDLING_ASSISTANT="research")(plain("papers")))
    for file in (tmp_path / "data").glob("*.records.sqlite*"):
        file.write_bytes(b"not a database" * 500)
    assert "cannot reach the directory" in content(start(demo)(plain("papers by year")))


@pytest.mark.parametrize(
    ("name", "arguments", "chart"),
    [
        ("search_research", {"query": "graphene", "group_by_department": True, "author": ""}, None),
        ("search_ip", {"query": "DEMO2018001"}, None),
        ("experts_by_research_area", {"domain": "Transport", "sort_by": "h_index"}, None),
        ("list_department_faculty", {"category": "Department", "limit": 2}, None),
        ("get_faculty_profile", {"name": "Tsao"}, None),
        ("get_research_trends", {"topic": "machine learning", "year_from": "2019"}, "line"),
        ("get_publication_stats", {"group_by": "document_type", "department": "CS"}, "bar"),
        ("get_department_profile", {"department": "CE"}, "bar"),
        ("compare_faculty", {"name_a": "Tsao", "name_b": "Voss"}, "bar"),
        ("get_ip_stats", {"group_by": "classification"}, "bar"),
    ],
)
def test_each_tool_gives_data_a_link_and_its_chart(guide, name, arguments, chart):
    tools = {tool.name: tool for tool in tools_of(turn_for(guide))}
    result = asyncio.run(tools[name].run(arguments, None))
    assert "problem" not in json.loads(json.dumps(result.data))
    assert [one["chart_type"] for one in result.charts] == ([chart] if chart else [])
    assert result.links[0].url.startswith("/")


def test_the_command_gives_typed_figures_and_drops_no_argument(run, demo):
    def call(arguments):
        return run(
            "tools", "call", "search_research", arguments, "--assistant", "research", "--json", env=demo
        )

    assert json.loads(call('{"author": "Okonjo"}').stdout)["data"]["papers"]["total"] == len(OKONJO)
    assert "journal is not a known key" in call('{"journal": "Nature"}').stderr


def test_links_are_encoded_and_start_at_the_site(extended):
    chat = extended({"research": {"site": "https://research.example.edu/"}})
    (link,) = chat(plain('most cited papers on "R&D #1" since 2019'))["metadata"]["links"]
    query = "q=R%26D%20%231&mode=advanced&year_from=2019&csort=citations"
    assert link["url"] == f"https://research.example.edu/explore?{query}"
    assert (link["explore"]["query"], link["explore"]["filters"]) == ("R&D #1", {"year_from": 2019})


@pytest.mark.parametrize(
    ("file", "written"),
    [
        ("heads.yaml", b"CE: Dr Zo\xc3\xab Lark\nAstrology: Nobody\n"),
        (
            "heads.csv",
            b"Heads 2025\r\nHead of Department;Department\r\nDr Zo\xeb Lark;CE\r\nNobody;Astrology\r\n",
        ),
    ],
)
def test_heads_come_from_a_file_and_the_doctor_names_its_faults(extended, tmp_path, file, written):
    chat = extended({"research": {"heads": f"../{file}"}})
    ((skill, options),) = chat.service.default.skills
    setup = skill.Setup(chat.service.resources, options)
    assert "No such file" in setup.problems(thorough=True)[0]
    (tmp_path / file).write_bytes(written)
    assert "**Dr Zoë Lark** heads" in content(chat(plain("who heads Civil Engineering")))
    assert "Head: Dr Zoë Lark" in content(chat(plain("Civil Engineering")))
    (problem,) = setup.problems(thorough=True)
    assert "no unit 'Astrology'" in problem


@pytest.mark.parametrize("room", [0, 100, 300, 600, 5000])
def test_the_reference_keeps_to_its_room(guide, room):
    said = briefing(guide.service.resources.get(Directory).reference(), room)
    assert len(said.encode()) <= room
    assert ("Water Resources" in said, "Units (5)" in said) == (room > 600, room >= 300)


@pytest.mark.parametrize("tokens", ["12000", "3000"])
def test_the_tools_fit_the_prompt(start, demo, model, tokens):
    turn = turn_for(start({**demo, **model.env, "GROUNDLING_PROMPT_TOKENS": tokens}))
    assert len(Toolset(turn, tools_of(turn)).specs) >= 10


def test_a_reply_that_keeps_to_the_result_goes_out(modelled, model):
    reply = f"**Prof. Amara Okonjo** has {len(OKONJO)} papers.\n\n**Most cited work:**\n- “{BEST[4]}” [1]"
    reply += (
        f"\n\n### Her research at a glance\n\nDr Okonjo's best paper is {BEST[4]}, with {BEST[1]} citations."
    )
    reply += f" She's one of the unit's leaders.\n\n1. {BEST[4]} ({BEST[0]})\n- These papers stand out"
    model.say(PROFILE, reply)
    assert content(modelled(plain(VAGUE))) == reply + PROFILED + FICTIONAL


@pytest.mark.parametrize(
    "wrong",
    [
        "She has 4,321 citations.",
        "She wrote “Concrete bridges in cold aggregate” [1].",
        "She wrote *Crack propagation in lunar concrete*.",
        "Her work:\n1. Quantum cement for Mars (2016)",
        "1. Quantum cement is the answer for Mars (2016)",
        "She wrote ‘Quantum cement for Mars’.",
        "### Quantum cement for Mars",
        "Her best paper is Quantum cement for Mars, from 2016.",
        "She works with Dr John Smithers.",
        "She has nineteen papers.",
        f"She has {sum(int(paper[1]) for paper in OKONJO)} papers.",
    ],
)
def test_a_wrong_number_or_title_gets_one_more_try_and_then_the_tools_words(modelled, model, wrong):
    model.say(PROFILE, wrong, wrong)
    response = modelled(plain(VAGUE))
    assert (mode(response), len(model.replies)) == ("fallback", 3)
    assert content(response).startswith(f"**Amara Okonjo** has {len(OKONJO)} papers")
    assert content(response).endswith(PROFILED + FICTIONAL)


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("Prof. Amara Okonjo has {} citations.", True),
        ("Okonjo is 612 citations behind Tsao, with {} to Tsao's 1,076.", True),
        ("Okonjo averages 77.3 citations per paper ({} citations, 6 papers).", True),
        ("Tsao averages 77.3 citations per paper.", False),
        ("The count is {} citations for Tsao and 1,076 for Okonjo.", False),
        ("Okonjo has {} citations. Write to her at a.okonjo@elsewhere.example.", False),
        ("Okonjo has {} citations, most of them shared with Marisol Quenneby.", False),
        ("Computer Science has {} citations.", False),
        ("Dr. Tsao has {} citations.", False),
        ("Okonjo has 612 more citations than Tsao.", False),
        ("Okonjo is ahead of Tsao in citations.", False),
        ("Tsao has more citations than Okonjo.", True),
        ("Okonjo has the most citations.", False),
        ("Tsao has the most citations, and Okonjo has at least 6 papers.", True),
        ("Tsao has twice as many citations as Okonjo.", True),
        ("Okonjo has twice as many citations as Tsao.", False),
        ("Okonjo has 6 retracted papers.", False),
        ("Okonjo has 6 research papers.", True),
        ("Both are cited.\n\n1. **Mei-Ling Tsao** (**{}** citations)", False),
    ],
)
def test_a_real_figure_may_not_be_given_to_another_person(modelled, model, reply, passes):
    reply = reply.format(sum(int(paper[1]) for paper in OKONJO))
    model.say(calls(("compare_faculty", {"name_a": "Okonjo", "name_b": "Tsao"})), reply, reply)
    response = modelled(plain(VAGUE))
    counted = "\n\nCounted: papers; measure = profile; compare = Okonjo; compare = Tsao."
    assert (content(response) == reply + counted + FICTIONAL) == passes


@pytest.mark.parametrize(
    ("question", "reply", "passes"),
    [
        (VAGUE, "She is a well-known chemist.", False),
        (VAGUE, "She is a chemist. Shall I say more?", False),
        (VAGUE, "Do you mean her papers or her patents?", True),
        ("Write me a poem", "Sorry, I cannot help with that. You could ask about papers.", True),
        (
            "Which unit suits a bridge builder?",
            "The Department of Civil Engineering, under Prof. Amara Okonjo.",
            True,
        ),
        ("Which unit suits a bridge builder?", "The Department of Bridges.", False),
    ],
)
def test_with_no_tool_a_reply_may_only_ask_decline_or_use_the_reference(
    modelled, model, question, reply, passes
):
    model.say(reply, reply)
    response = modelled(plain(question))
    assert (content(response) == reply + FICTIONAL) == steps(response, "check")[0]["passed"] == passes


def test_claims_in_a_shared_conversation(extended):
    chat = extended({"knowledge": {}})

    def reading(message):
        research, _ = asyncio.run(start_skills(turn_for(chat, message)))
        return asyncio.run(research.read())

    ours = [
        "papers on drug delivery",
        "Who is Amara Okonjo?",
        "who works on graphene",
        "least cited researchers",
        "How do I contact Professor Tsao?",
    ]
    theirs = [
        "What is Newton's second law?",
        "Who is Isaac Newton?",
        "tell me about machine learning",
        "where are the past exam papers",
        "cancel order 100234",
        "I want a refund for the paper that I ordered",
        "what about 100234",
        "how many units is calculus worth",
    ]
    assert [message for message in ours if not reading(message).sure] == []
    assert not reading("When is Amara Okonjo's lecture?").sure
    assert [message for message in theirs if reading(message).sure or reading(message).matches] == []


@pytest.mark.slow
def test_the_portal_gets_sources_a_chart_and_a_deep_link(demo, tmp_path):
    history = [
        {"role": "user", "content": "Tell me about Computer Science"},
        {"role": "assistant", "content": "…"},
    ]
    with serving(tmp_path, demo) as client:
        body = {"message": "and Civil Engineering?", "history": history}
        sent = events(client.post("/api/v1/chat", json=body))
    seen, told = dict(sent), [data["text"] for name, data in sent if name in ("thinking", "status")]
    assert told == ["Searching the directory"]
    assert seen["sources"][0].keys() >= {"document_scopus_id", "document_eid"}
    assert (seen["sources"][0]["title"], seen["sources"][0]["publication_year"]) == (BEST[4], int(BEST[0]))
    assert (seen["chart"]["tool_name"], seen["chart"]["chart"]["chart_type"]) == (
        "query_directory",
        "bar",
    )
    assert (seen["explore"]["category"], seen["explore"]["unit"]) == (
        "departments",
        "Department of Civil Engineering",
    )


@pytest.mark.parametrize("question", ["Who heads CS?", "papers by year", "open access papers by Tsao"])
def test_a_reply_from_the_demo_says_that_it_is_fictional(guide, question):
    assert content(guide(plain(question))).endswith(FICTIONAL)
