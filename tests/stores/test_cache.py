"""One contract for both caches, and a real Valkey that hangs, dies and comes back."""

import asyncio
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from redis import Redis

from groundling.errors import SetupError
from groundling.settings import SHARED_FOLDER, Settings
from groundling.stores import cache as memory
from groundling.stores import redis_cache
from groundling.stores.cache import LARGEST_VALUE, MemoryCache
from groundling.stores.places import open_cache
from scripts.services import Server
from tests.helpers.requests import plain
from tests.helpers.services import unique_name
from tests.helpers.shim import NOWHERE, bare_environment

HOUR = 3600
DEAD = NOWHERE.replace("http://", "redis://:hunter2@")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy test machine must not pass for an outage."""
    monkeypatch.setattr(redis_cache, "TIMEOUT", 10)
    monkeypatch.setattr(redis_cache, "_LONGEST_WAIT", 20)


@pytest.fixture
def in_a_file(tmp_path):
    return {SHARED_FOLDER: str(tmp_path)}


@pytest.fixture(params=["in_process", "in_a_file", "valkey"])
def cache(request):
    env = {} if request.param == "in_process" else request.getfixturevalue(request.param)
    with closing(open_cache(Settings.load(env))) as cache:
        yield cache
        assert cache.problems() == []


def count(cache, *windows, key="user", spend=True):
    return asyncio.run(cache.count(key, windows, spend=spend))


def test_bytes_come_back_as_they_were_put(cache):
    assert cache.get("a") is None
    cache.put("a", b"old", HOUR)
    asyncio.run(cache.aput("a", bytes(range(256)), HOUR))
    assert cache.get("a") == asyncio.run(cache.aget("a")) == bytes(range(256))


def test_a_value_expires_and_a_huge_one_is_not_kept(cache):
    cache.put("brief", b"x", 0.0001)
    cache.put("huge", bytes(LARGEST_VALUE + 1), HOUR)
    asyncio.run(cache.aput("huge", bytes(LARGEST_VALUE + 1), HOUR))
    time.sleep(0.01)
    assert (cache.get("brief"), cache.get("huge")) == (None, None)


def test_a_refusal_and_a_look_use_up_nothing_in_any_window(cache):
    windows = (2, 60), (5, HOUR)
    assert count(cache, *windows, spend=False) == [(0, 0), (0, 0)]
    assert [count(cache, *windows) for _ in range(2)] == [[(0, 0), (0, 0)], [(1, 0), (1, 0)]]
    for _ in range(3):
        minute, hour = count(cache, *windows)
        assert (minute.used, hour, 30 < minute.wait <= 60) == (2, (2, 0), True)
    assert count(cache, *windows, key="other") == [(0, 0), (0, 0)]


def test_a_window_frees_while_a_longer_one_remembers(cache):
    count(cache, (1, 0.02), (2, HOUR))
    time.sleep(0.03)
    assert count(cache, (1, 0.02), (2, HOUR)) == [(0, 0), (1, 0)]
    assert count(cache, (1, 0.02), (2, HOUR))[1].wait > HOUR - 60


def test_in_process_the_least_recently_used_give_way_and_counters_stay(monkeypatch):
    monkeypatch.setattr(memory, "MAX_ENTRIES", 3)
    monkeypatch.setattr(memory, "MAX_BYTES", 10)
    monkeypatch.setattr(memory, "MAX_COUNTERS", 2)
    cache = MemoryCache()
    for user in "xyz":
        count(cache, (9, HOUR), key=user)
    for key in "abcad":
        cache.put(key, b"..", HOUR)
    assert [key for key in "abcd" if cache.get(key)] == ["a", "c", "d"]
    cache.put("e", bytes(8), HOUR)
    assert [key for key in "abcde" if cache.get(key)] == ["d", "e"]
    assert [count(cache, (9, HOUR), key=user, spend=False)[0].used for user in "xyz"] == [0, 1, 1]


def test_an_expired_value_is_let_go_without_being_asked_for():
    cache, value = MemoryCache(), bytes(100)
    references = sys.getrefcount(value)
    cache.put("old", value, 0)
    cache.put("new", b"", HOUR)
    assert sys.getrefcount(value) == references


RACER = """
import asyncio
from groundling.settings import Settings
from groundling.stores import redis_cache
from groundling.stores.places import open_cache
redis_cache.TIMEOUT = redis_cache._LONGEST_WAIT = 20
cache = open_cache(Settings.load())
async def race():
    tries = (cache.count("user", [(70, 600), (90, 3600)], spend=True) for _ in range(50))
    print(sum(not minutes.wait for minutes, _ in await asyncio.gather(*tries)))
print(flush=True)
input()
asyncio.run(race())
"""


@pytest.mark.slow
@pytest.mark.parametrize("place", ["valkey", "in_a_file", "in_a_file_while_redis_is_down"])
def test_processes_that_race_get_the_limit_between_them(place, request, tmp_path):
    shared = request.getfixturevalue(place)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = bare_environment(tmp_path) | shared
    racers = [subprocess.Popen([sys.executable, "-c", RACER], env=env, **pipes) for _ in range(3)]
    for racer in racers:
        racer.stdout.readline()
    for racer in racers:
        print(file=racer.stdin, flush=True)
    assert sum(int(racer.communicate(timeout=60)[0]) for racer in racers) == 70
    assert count(open_cache(Settings.load(shared)), (90, HOUR), spend=False) == [(70, 0)]


@pytest.fixture
def in_a_file_while_redis_is_down(in_a_file):
    return in_a_file | {"REDIS_URL": DEAD}


def test_in_a_file_the_oldest_values_give_way(in_a_file):
    with closing(open_cache(Settings.load(in_a_file))) as cache:
        for number in range(30):
            cache.put(str(number), bytes(LARGEST_VALUE), HOUR)
        assert [bool(cache.get(str(number))) for number in range(30)] == [False] * 6 + [True] * 24


def test_a_file_that_cannot_be_used_is_reported_and_limits_still_hold(tmp_path):
    cache = open_cache(Settings.load({SHARED_FOLDER: str(tmp_path / "gone")}))
    cache.put("a", b"x", HOUR)
    assert cache.get("a") is None
    assert [bool(count(cache, (1, HOUR))[0].wait) for _ in range(2)] == [False, True]
    assert "counts rate limits alone" in cache.problems()[0]


@pytest.fixture
def own(valkey):
    server = Server(f"valkey-{unique_name()}")
    server.start()
    yield server
    server.kill()
    shutil.rmtree(server.folder)


def test_a_hanging_server_is_waited_for_once_and_used_again_when_it_is_back(own, monkeypatch):
    monkeypatch.setattr(redis_cache, "TIMEOUT", 0.25)
    cache, waits = open_cache(Settings.load({"REDIS_URL": own.url})), []
    count(cache, (2, HOUR))
    get = cache._client.get
    monkeypatch.setattr(
        cache._client, "get", lambda key: waits.append(threading.current_thread()) or get(key)
    )

    async def crowd():
        return set(await asyncio.gather(*(cache.aget("a") for _ in range(100))))

    os.kill(own.pid, signal.SIGSTOP)
    assert asyncio.run(crowd()) == asyncio.run(crowd()) == {None}
    assert 0 < len(waits) <= redis_cache._THREADS
    assert threading.main_thread() not in waits
    assert "did not answer in time" in cache.problems()[0]
    assert [bool(count(cache, (2, HOUR))[0].wait) for _ in range(2)] == [False, True]

    waits.clear()
    cache._breaker._trial_at = 0
    assert (asyncio.run(crowd()), len(waits)) == ({None}, 1)

    own.kill()
    own.start()
    cache._breaker._trial_at = 0
    cache.put("a", b"back", HOUR)
    assert (cache.get("a"), cache.problems()) == (b"back", [])


def test_a_restart_between_two_calls_is_no_fault_and_a_full_server_is_named(own):
    cache = open_cache(Settings.load({"REDIS_URL": own.url}))
    own.kill()
    own.start()
    cache.put("a", b"new", HOUR)
    assert (cache.get("a"), cache.problems()) == (b"new", [])
    with Redis.from_url(own.url) as client:
        client.config_set("maxmemory", 1)
    cache.put("a", b"newer", HOUR)
    assert "it is full" in cache.problems()[0]


def test_with_a_dead_server_turns_are_answered_and_limited_and_health_says_so(start, model):
    chat = start(
        model.env, REDIS_URL=DEAD, GROUNDLING_RATE_LIMIT="1/day", GROUNDLING_REPLY_CACHE_SECONDS="90"
    )
    health = chat.health()
    assert (health["status"], "REDIS_URL" in health["statusMessage"]) == ("DEGRADED", True)
    assert "hunter2" not in health["statusMessage"]
    asked = plain(user={"userId": "ab1"}, configuration={"type": "explain"})
    assert [chat(asked)["metadata"]["mode"] for _ in range(2)] == ["model", "shortcut"]


@pytest.mark.parametrize("url", ["127.0.0.1:6379", "redis://:hunter2@127.0.0.1:port"])
def test_a_bad_address_is_named_and_not_quoted(url):
    with pytest.raises(SetupError, match=r"^REDIS_URL should") as raised:
        open_cache(Settings.load({"REDIS_URL": url}))
    assert "hunter2" not in str(raised.value)
