import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from groundling.engine.router import Matcher
from groundling.models import encoder
from groundling.models.embeddings import ModelUnavailable, embedder
from groundling.models.encoder import LocalModel
from groundling.models.reranking import reranker
from groundling.settings import Settings
from tests.helpers.hub import fetched
from tests.helpers.hub_server import HubServer
from tests.helpers.shim import NOWHERE, OFFLINE, bare_environment

TEXTS = ["A ball is thrown upwards.", "", "Momentum is conserved. " * 90, "naïve 数学 😀", "eigenvalues"]


def load(env, make=embedder, **options):
    return make(Settings.load({**OFFLINE, **env}), **options)


def named(model, **env):
    return load({"GROUNDLING_EMBEDDING_MODEL": str(model), **env})


@pytest.fixture(scope="module")
def real(minilm):
    return load(minilm)


@pytest.fixture
def copy(minilm, tmp_path):
    """The model in a folder of another name and layout."""
    original, folder = Path(minilm["GROUNDLING_EMBEDDING_MODEL"]), tmp_path / "my model"
    folder.mkdir()
    for name in ("config.json", "tokenizer.json", "onnx/model.onnx"):
        (folder / Path(name).name).symlink_to(original / name)
    return folder


def replace(path, data):
    path.unlink()
    path.write_bytes(data)


def test_meaning_counts_for_more_than_shared_words(real):
    query, same, other = real.embed(
        ["How fast is the car?", "The speed of a vehicle", "How old is the tree?"]
    )
    assert query @ same > query @ other + 0.2


def test_a_vector_does_not_depend_on_its_batch_or_its_thread(real, monkeypatch):
    monkeypatch.setattr(encoder, "_WINDOW", 3)
    together = real.embed(TEXTS)
    with ThreadPoolExecutor(3) as pool:
        alone = np.concatenate(list(pool.map(lambda text: real.embed([text]), TEXTS)))
    assert (together.dtype, together.shape, real.embed([]).shape) == (np.float32, (5, 384), (0, 384))
    np.testing.assert_allclose(together, alone, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(together, axis=1), 1, atol=1e-5)


def test_text_counts_up_to_the_token_limit(minilm, real):
    texts = ["word " * 200 + ending for ending in ("gravity " * 40, "cheese " * 40)]
    first, second = real.embed(texts)
    assert first @ second < 0.99
    np.testing.assert_allclose(*load(minilm, max_tokens=128).embed(texts), atol=1e-6)
    assert load(minilm, max_tokens=9999).embed(["word " * 600]).shape == (1, 384)


def test_a_typed_separator_is_text(real):
    np.testing.assert_allclose(*real.embed(["a [SEP] b", "a [ sep ] b"]), atol=1e-6)


def test_safetensors_in_numpy_agree_with_onnx(real):
    in_numpy = named(fetched("sentence-transformers/all-MiniLM-L6-v2"))
    np.testing.assert_allclose(in_numpy.embed(TEXTS), real.embed(TEXTS), atol=1e-5)


@pytest.fixture
def modernbert(granite, tmp_path):
    """The model in a folder of another name, whose files a test may replace."""
    folder = tmp_path / "modern"
    shutil.copytree(granite["GROUNDLING_EMBEDDING_MODEL"], folder, copy_function=os.symlink)
    return folder


def test_modernbert_in_numpy_agrees_with_transformers(modernbert):
    """The third text is longer than the window of local attention, and than MiniLM's limit."""
    by_transformers = [
        [0.04308, -0.02217, -0.01066],
        [0.06703, -0.01978, -0.07176],
        [0.01283, 0.02138, -0.01346],
        [0.03557, -0.04289, -0.03578],
        [0.02781, -0.00504, -0.02249],
    ]
    model = named(modernbert)
    np.testing.assert_allclose(model.embed(TEXTS)[:, :3], by_transformers, atol=1e-5)
    assert model.name.startswith("granite-embedding-small-english-r2@")


def test_numpy_runs_batches_side_by_side_with_one_blas_thread(modernbert, monkeypatch):
    monkeypatch.setattr(encoder, "_cores", lambda: 3)
    threadpool_limits(2, "blas")
    model, texts = named(modernbert), [TEXTS[0], TEXTS[3], TEXTS[4]]
    together = model.embed(texts)
    monkeypatch.setattr(encoder, "_BATCH_TOKENS", 1)
    np.testing.assert_allclose(model.embed(texts), together, atol=1e-5)
    assert all(pool["num_threads"] == 1 for pool in threadpool_info() if pool["user_api"] == "blas")


def test_modernbert_as_transformers_5_saves_it_gives_every_token(granite, modernbert):
    config = json.loads((modernbert / "config.json").read_bytes())
    config["rope_parameters"] = {
        "full_attention": {"rope_theta": config.pop("global_rope_theta")},
        "sliding_attention": {"rope_theta": config.pop("local_rope_theta")},
    }
    replace(modernbert / "config.json", json.dumps(config).encode())
    shutil.rmtree(modernbert / "1_Pooling")
    _, tokens, mask = next(named(modernbert).encoder.outputs(TEXTS[:2]))
    _, first, _ = next(load(granite).encoder.outputs(TEXTS[:2]))
    assert tokens.any(axis=2).tolist() == mask.astype(bool).tolist()
    np.testing.assert_allclose(tokens[:, :1], first, atol=1e-4)


@pytest.mark.parametrize("size", [0, 5, 100, 100_000])
def test_safetensors_that_were_cut_short_are_named(modernbert, size):
    with (modernbert / "model.safetensors").open("rb") as file:
        start = file.read(size)
    replace(modernbert / "model.safetensors", start)
    with pytest.raises(ModelUnavailable, match=r"model\.safetensors is damaged"):
        named(modernbert).embed(["a"])


@pytest.mark.parametrize("model", ["minilm", "granite"])
def test_similarities_are_on_one_scale(request, model):
    matcher = Matcher(Settings.load(OFFLINE | request.getfixturevalue(model)))
    assert matcher.similarity("When is the exam?", "What is the date of the exam?") > 0.65
    assert abs(matcher.similarity("When is the exam?", "Bees make honey from nectar.")) < 0.25


def test_the_name_follows_the_weights_and_not_the_folder(real, copy):
    assert named(copy).name == real.name
    assert real.name.startswith("all-MiniLM-L6-v2@")
    weights = bytearray((copy / "model.onnx").read_bytes())
    weights[10_000_000:11_000_000] = bytes(1_000_000)
    replace(copy / "model.onnx", weights)
    assert named(copy).name != real.name


def test_a_model_that_asks_for_its_first_token_gets_it(real, copy):
    (copy / "1_Pooling").mkdir()
    (copy / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    first = named(copy)
    _, tokens, _ = next(first.encoder.outputs(TEXTS[:1]))
    np.testing.assert_allclose(
        first.embed(TEXTS[:1])[0] * np.linalg.norm(tokens[0, 0]), tokens[0, 0], atol=1e-5
    )
    assert first.name != real.name


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.onnx"])
def test_a_damaged_or_missing_file_is_named(copy, name):
    replace(copy / name, b"version https://git-lfs")
    with pytest.raises(ModelUnavailable, match=f"{name} is damaged; check GROUNDLING_EMBEDDING_MODEL"):
        named(copy).embed(["a"])
    (copy / name).unlink()
    with pytest.raises(ModelUnavailable, match=f"{name} is missing|holds none of .*{name}"):
        named(copy).embed(["a"])


def test_the_hub_is_asked_once_and_a_broken_download_is_finished(real, copy, tmp_path):
    with HubServer(copy) as hub:
        env = {"HF_ENDPOINT": hub.url, "AWS_LAMBDA_FUNCTION_NAME": "f", "GROUNDLING_DATA": str(tmp_path)}
        hub.withheld = {"tokenizer.json"}
        broken = named("campus/model", **env)
        with pytest.raises(ModelUnavailable, match="HTTP 404"):
            broken.embed(["a"])
        hub.withheld = set()
        assert named("campus/model", **env).name == real.name
        assert (tmp_path / "models").is_dir()

        hub.asked.clear()
        assert named("campus/model", **env).embed(["a"]).shape == (1, 384)
        assert hub.asked == []


def test_a_failure_is_remembered_for_a_while(tmp_path, monkeypatch):
    with HubServer(tmp_path) as hub:
        for seconds, questions in ((300, 1), (0, 3)):
            monkeypatch.setattr(encoder, "_RETRY_SECONDS", seconds)
            hub.asked.clear()
            model = named("campus/other", HF_ENDPOINT=hub.url, HF_HUB_CACHE=str(tmp_path))
            assert model.problems() == []
            for _ in range(3):
                with pytest.raises(ModelUnavailable, match="HTTP 404") as raised:
                    model.embed(["a"])
            assert hub.asked.count("/api/models/campus/other") == questions
            assert model.problems() == [str(raised.value)]


@pytest.mark.parametrize(
    ("model", "words"), [("campus/model", "hub cannot be reached"), ("/no/such/model", "no such folder")]
)
def test_a_model_that_cannot_be_had_says_why(tmp_path, model, words):
    with pytest.raises(ModelUnavailable, match=f"{words}.*check GROUNDLING_EMBEDDING_MODEL"):
        named(model, HF_ENDPOINT=NOWHERE, HF_HUB_CACHE=str(tmp_path)).embed(["a"])


def test_a_folder_needs_no_hub_and_writes_nothing(minilm, tmp_path):
    code = (
        "import sys; from groundling.settings import Settings; from groundling.models.embeddings import *;"
        "print(embedder(Settings.load()).embed(['a']).shape, 'huggingface_hub' in sys.modules)"
    )
    env = {**bare_environment(tmp_path), **minilm}
    assert subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "(1, 384) False\n"
    assert list(tmp_path.iterdir()) == []


def test_both_can_be_off():
    assert (named("None"), load({}, reranker), load({"GROUNDLING_RERANKER": "none"}, reranker)) == (None,) * 3
    assert load({"GROUNDLING_RERANKER": "local"}, reranker).name == "cross-encoder/ms-marco-MiniLM-L6-v2"


def test_the_cross_encoder_prefers_the_answer_in_any_batch(cross_encoder):
    model, query = load(cross_encoder, reranker), "What is the unit of force?"
    texts = ["The library opens at nine.", "The newton is the SI unit of force.", "Forces add up. " * 200, ""]
    scores = model.scores(query, texts)
    assert 1 > scores[1] > 0.99
    assert 0 < scores[0] < 0.001
    assert scores == pytest.approx([model.scores(query, [text])[0] for text in texts], rel=1e-3)
    assert model.scores(query, []) == []


def test_a_model_of_the_other_kind_is_refused(minilm, cross_encoder):
    with pytest.raises(ModelUnavailable, match="not an embedding model"):
        named(cross_encoder["GROUNDLING_RERANKER"]).embed(["a"])
    with pytest.raises(ModelUnavailable, match=r"not a cross-encoder.*GROUNDLING_RERANKER"):
        load({"GROUNDLING_RERANKER": minilm["GROUNDLING_EMBEDDING_MODEL"]}, reranker).scores("a", ["b"])


def test_roberta_in_numpy_agrees_with_transformers(roberta):
    pairs = [
        ("The exam lasts two hours.", "The exam takes two hours."),
        ("You need no appointment.", "You need an appointment."),
        ("Office hours are on Tuesdays from 14:00 to 16:00, in room 3.12.", "The room is large."),
    ]
    by_transformers = [[0.99338, 0.00122], [0.00066, 0.99789], [0.00471, 0.00142]]
    encoder = LocalModel(roberta, "GROUNDLING_RERANKER", Settings.load(OFFLINE), 256).encoder
    columns = [encoder.config["label2id"][label] for label in ("entailment", "contradiction")]
    chances = np.empty((len(pairs), len(columns)))
    for rows, logits, _ in encoder.outputs(pairs):
        chances[rows] = np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True))[:, columns]
    np.testing.assert_allclose(chances, by_transformers, atol=1e-5)
