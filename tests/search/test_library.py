"""Adding, finding and removing documents, with an embedding endpoint on loopback."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from groundling.errors import RequestError, SetupError
from groundling.readers import from_text, read
from groundling.readers.document import Unreadable
from groundling.search import fusion
from groundling.search.library import Library, NoSuchDocument
from groundling.search.query import words_of
from groundling.settings import Settings
from groundling.stores.index import index_path
from groundling.stores.places import may_have_documents
from tests.helpers.model_server import error
from tests.helpers.search_server import SearchServer
from tests.helpers.shim import NOWHERE

FILLER = "This paragraph goes on for long enough to stand as a passage by itself. " * 3
NOTES = [
    from_text("springs.md", "Springs", "A damper slows the oscillation of a spring."),
    from_text("lenses.md", "Optics", "A convex lens focuses parallel rays."),
    from_text("policy.md", "Rules", "Extensions follow POL-358. Submit C++ code by Friday."),
]
DOWN = {"GROUNDLING_EMBEDDING_URL": NOWHERE}
OTHER_MODEL = {"GROUNDLING_EMBEDDING_MODEL": "another"}


@pytest.fixture(scope="module")
def endpoint():
    with SearchServer() as server:
        yield server


@pytest.fixture
def env(tmp_path, endpoint):
    endpoint.received.clear()
    return {"GROUNDLING_DATA": str(tmp_path / "data"), **endpoint.embedding_env}


@pytest.fixture
def open_library(env):
    with ExitStack() as stack:
        yield lambda **more: stack.enter_context(closing(Library(Settings.load(env | more))))


@pytest.fixture
def library(open_library):
    library = open_library()
    library.add(NOTES)
    return library


def sources(library, query, **options):
    return [hit.source for hit in library.search(query, **options).hits]


def sent(endpoint):
    texts = [text for call in endpoint.received for text in call.body["input"]]
    endpoint.received.clear()
    return texts


def sections(**texts):
    body = "\n\n".join(f"# {heading}\n\n{text} {FILLER}" for heading, text in texts.items())
    return from_text("course.md", "Course", body)


def test_a_hit_says_where_it_is_from_and_how_it_scored(library):
    found = library.search("What does a damper do to a spring?")
    (hit,) = found.hits
    assert (hit.source, hit.title, hit.collection, found.notes) == ("springs.md", "Springs", "default", [])
    assert hit.score == hit.scores["fused"] == 1
    assert min(hit.scores["keyword"], hit.scores["similarity"]) > 0
    assert hit.scores["relevance"] >= found.threshold > 0
    assert hit.scores["rerank"] is None


def test_looking_where_there_is_no_index_creates_nothing(open_library, env, endpoint, tmp_path):
    library = open_library()
    assert sources(library, "damper") == library.listing() == []
    assert library.rebuild().embedded == library.add([Unreadable("a.pdf", "broken")]).added == 0
    with pytest.raises(NoSuchDocument):
        library.remove("a.pdf")
    assert not may_have_documents(Settings.load(env))
    assert list(tmp_path.iterdir()) == endpoint.received == []


def test_only_new_content_is_embedded(open_library, endpoint):
    library = open_library()
    assert library.add([sections(Heat="Entropy rises.", Light="Photons fly.")]).added == 1
    assert [text.split("\n")[0] for text in sent(endpoint)] == ["Course > Heat", "Course > Light"]
    assert library.add([sections(Heat="Entropy rises.", Light="Photons fly.")]).unchanged == 1
    assert sent(endpoint) == []

    changed = sections(Sound="Echoes return.", Heat="Entropy rises.")
    assert library.add([changed]).changed == library.add([changed], "second course").added == 1
    assert [text.split("\n")[0] for text in sent(endpoint)] == ["Course > Sound"]
    assert sources(library, "photons") == []
    assert sources(library, "echoes", collections=["second course"]) == ["course.md"]


def test_failures_are_named_and_the_rest_is_added(open_library):
    twin = from_text("springs.md", "", "Something else.")
    report = open_library().add(
        [Unreadable("a.pdf", "broken"), *NOTES, NOTES[0], twin, from_text("b", "", "")]
    )
    assert report.added == 3
    assert [failure.name for failure in report.failures] == ["a.pdf", "springs.md", "b"]


def test_a_removed_document_comes_back_by_restoring_or_adding(library, endpoint):
    library.add(NOTES[:1], "other")
    assert [entry.collection for entry in library.remove("springs.md", "other")] == ["other"]
    assert [hit.collection for hit in library.search("damper").hits] == ["default"]
    library.remove("springs.md")
    assert (sources(library, "damper"), len(library.listing(removed=True))) == ([], 2)
    library.restore("springs.md", "other")
    sent(endpoint)
    assert (library.add(NOTES).added, sent(endpoint)) == (1, [])
    assert sources(library, "damper") == ["springs.md"] * 2


def test_another_model_is_refused_until_a_rebuild(library, open_library):
    other = open_library(**OTHER_MODEL)
    for use in (lambda: other.search("damper"), lambda: other.add(NOTES)):
        with pytest.raises(SetupError, match=r"by-words.*another.*groundling docs rebuild"):
            use()
    assert "rebuild" in other.problems()[0]
    assert other.rebuild().embedded == 3
    assert (sources(other, "damper"), other.problems()) == (["springs.md"], [])


def test_a_rebuild_without_the_model_keeps_the_old_vectors(library, open_library, endpoint):
    endpoint.say(error(401, "no"))
    with pytest.raises(Exception, match="401"):
        open_library(**OTHER_MODEL).rebuild()
    assert library.search("damper").hits[0].scores["similarity"] > 0


@pytest.mark.parametrize("mend", [lambda library: library.add([]), Library.rebuild], ids=["add", "rebuild"])
def test_without_the_model_all_goes_on_by_keyword_and_vectors_come_later(open_library, mend):
    offline, online = open_library(**DOWN), open_library()
    online.add(NOTES[2:])
    assert "keyword" in offline.add(NOTES).notes[0]
    for library, note in ((offline, "by keyword only"), (online, "2 of 3 passages")):
        found = library.search("damper")
        assert [(hit.source, hit.scores["similarity"]) for hit in found.hits] == [("springs.md", None)]
        assert note in found.notes[0]
    assert mend(online).embedded == 2
    assert online.search("damper").notes == []


def test_keyword_search_by_choice_is_not_complained_about(open_library):
    library = open_library(GROUNDLING_EMBEDDING_MODEL="none")
    assert library.add(NOTES).notes == library.search("damper").notes == []
    with pytest.raises(SetupError, match="GROUNDLING_EMBEDDING_MODEL"):
        library.rebuild()


def test_a_newer_format_is_refused_and_left_alone(library, env):
    with closing(sqlite3.connect(index_path(Settings.load(env)))) as db:
        db.execute("PRAGMA user_version = 99")
    for use in (lambda: library.search("damper"), lambda: library.add(NOTES), library.rebuild):
        with pytest.raises(SetupError, match=r"format 99.*upgrade"):
            use()


def test_a_damaged_file_is_named(open_library, env):
    path = index_path(Settings.load(env))
    path.parent.mkdir()
    path.write_text("not a database " * 100)
    with pytest.raises(SetupError, match=r"documents\.sqlite is damaged"):
        open_library().search("damper")


def test_the_reranker_orders_the_hits_and_may_fail(open_library, endpoint):
    library = open_library(**endpoint.reranker_env)
    library.add([from_text("a", "", "Dampers, dampers, dampers."), from_text("b", "", f"A damper. {FILLER}")])
    assert sources(open_library(GROUNDLING_EMBEDDING_MODEL="none"), "damper") == ["a", "b"]

    library = open_library(**endpoint.reranker_env, GROUNDLING_EMBEDDING_MODEL="none")
    (hit,) = library.search("damper", limit=1).hits
    assert (hit.source, hit.score, hit.scores["rerank"]) == ("b", 1, 1)
    endpoint.say(error(401, "no"))
    found = library.search("damper", limit=1)
    assert (found.hits[0].source, found.notes[0][:12]) == ("a", "Not reranked")


def test_the_two_fusions(library, open_library):
    keyword, similar = {"a": 9.0, "b": 8.0, "c": 1.0}, {"b": 0.8, "d": 0.4}
    assert list(fusion.by_score(keyword, similar).items()) == [("b", 0.9375), ("a", 0.5), ("c", 0), ("d", 0)]
    assert next(iter(fusion.by_score(keyword, similar, 0.25).items())) == ("b", 0.90625)
    assert fusion.by_rank(keyword, similar)["b"] == pytest.approx((1 / 62 + 1 / 61) * 61 / 2)
    hits = open_library(GROUNDLING_FUSION="rank", GROUNDLING_RELEVANCE="0").search("damper").hits
    assert [hit.score for hit in hits] == pytest.approx([1, 61 / 62 / 2, 61 / 63 / 2])


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("What's Newton’s second LAW?", ["newton", "second", "law"]),
        ("POL-358 in C++ on 20.04", ["pol-358", "pol", "c++", "20.04"]),
        ("first-order and/or ﬁrst order", ["first", "order"]),
        ("a AND", ["a", "and"]),
        ("简谐振动", ["简谐", "谐振", "振动"]),
        ('" * ()', []),
    ],
)
def test_the_words_of_a_query(query, words):
    assert words_of(query) == words


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(query=st.text() | st.text('"*():^-+{} ANDOR\0\ud800'))
@example(query="lens " * 30_000)
def test_any_text_is_safe_as_a_query(library, query):
    assert set(sources(library, query)) <= {note.source for note in NOTES}
    assert sources(library, "damper", source=query, collections=[query]) == []


def test_bad_arguments_are_named(library):
    with pytest.raises(RequestError, match="limit"):
        library.search("damper", limit=0)
    with pytest.raises(RequestError, match="collection"):
        library.add(NOTES, " ")


@pytest.mark.slow
def test_a_search_never_misses_a_document_that_is_being_replaced(open_library):
    library = open_library(GROUNDLING_EMBEDDING_MODEL="none")
    library.add(NOTES)

    def rewrite():
        for version in range(40):
            library.add([from_text("springs.md", "", f"A damper, version {version}.")])

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(rewrite)
        while not writing.done():
            assert sources(library, "damper") == ["springs.md"]
        writing.result()


def test_names_are_trimmed_and_one_too_long_for_a_store_costs_only_its_document(library):
    report = library.add([from_text("x" * 40_000, "Long", "Text."), NOTES[1]], " optics ")
    assert (report.added, report.failures[0].reason) == (1, "its source is over 1,000 characters")
    assert sources(library, "convex lens", collections=["optics"]) == ["lenses.md"]
    with pytest.raises(RequestError, match="at most 200"):
        library.add(NOTES, "x" * 201)


def test_a_long_query_is_about_what_it_repeats_however_late(library):
    preamble = " ".join(f"w{number}" for number in range(100))
    found = library.search(f"A damper, a spring. {preamble}. A convex lens. {'The lens. ' * 3}")
    assert max(found.hits, key=lambda hit: hit.scores["keyword"] or 0).source == "lenses.md"


def test_odd_queries_and_limits_are_searched_like_any_other(library):
    library.add([*NOTES, from_text("late.md", "", "The policy is strict.")])
    assert "late.md" in sources(library, "the policy on _")
    assert library.search("damper", limit=10**20) == library.search("damper")


def test_a_document_answers_to_the_source_that_it_was_added_under(library):
    given = "cafe\u0301  notes.md"
    library.add([from_text(given, "", "A damper.")])
    assert [hit.source for hit in library.search("damper", source=given).hits] == ["café notes.md"]
    assert [entry.source for entry in library.remove(given)] == ["café notes.md"]


@pytest.mark.slow
def test_two_runs_at_once_with_one_new_name_keep_both(tmp_path):
    settings = Settings.load({"GROUNDLING_DATA": str(tmp_path), "GROUNDLING_EMBEDDING_MODEL": "none"})
    both_about_to_write = threading.Barrier(2)

    def add(text):
        with closing(Library(settings)) as library:
            put = library.index.put

            def slow_put(*arguments):
                with suppress(threading.BrokenBarrierError):
                    both_about_to_write.wait(0.4)
                put(*arguments)

            library.index.put = slow_put
            library.add(read("notes.md", text))

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, [b"A damper slows a spring.", b"Lenses focus rays of light."]))
    with closing(Library(settings)) as library:
        assert [entry.source for entry in library.listing()] == ["notes (2).md", "notes.md"]
