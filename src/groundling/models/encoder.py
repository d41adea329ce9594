"""A transformer on this machine: texts or pairs of texts in, the network's output out."""

import hashlib
import json
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from groundling.breaker import Breaker
from groundling.models.arrays import Floats, Inputs
from groundling.models.availability import ModelUnavailable
from groundling.models.hub import WEIGHTS, model_folder, weights_in
from groundling.models.known import KNOWN, Traits
from groundling.settings import Settings

# Padded tokens in one pass. Small batches stay in the processor's cache, and bound the memory.
_BATCH_TOKENS = 1024
# Texts that are tokenized and sorted by length together.
_WINDOW = 1024
_MAX_THREADS = 8
_RETRY_SECONDS = 300


class Encoder:
    def __init__(self, folder: Path, max_tokens: int | None) -> None:
        """With no `max_tokens`, it reads as much as suits the model."""
        from tokenizers import Tokenizer, Truncation

        if not (weights := weights_in(folder)):
            raise ModelUnavailable(f"the folder holds none of {', '.join(WEIGHTS)}")
        self._weights = weights
        self.config: dict[str, Any] = _read(folder / "config.json", _json)
        pooling = folder / "1_Pooling/config.json"
        self.pools_first = pooling.is_file() and bool(_read(pooling, _json).get("pooling_mode_cls_token"))
        self.fingerprint = self._fingerprint()
        self.traits = KNOWN.get(self.fingerprint, Traits())

        tokenizer = _read(folder / "tokenizer.json", Tokenizer.from_file)
        # The file's own settings pad and cut every text to 128 tokens.
        tokenizer.padding = None
        max_tokens = max_tokens or self.traits.max_tokens
        tokenizer.truncation = Truncation(min(max_tokens, self.config.get("max_position_embeddings", 512)))
        self._tokenizer = tokenizer.compile()
        self._run = _read(weights, _onnx if weights.suffix == ".onnx" else self._numpy)
        # ONNX Runtime spreads each batch over the cores by itself.
        self._threads = 1 if weights.suffix == ".onnx" else _cores()

    def _fingerprint(self) -> str:
        """Of the weights, wherever they lie. Training changes them throughout, so samples are enough."""
        size = self._weights.stat().st_size
        digest = hashlib.sha256(f"{size} {self.pools_first}".encode())
        with self._weights.open("rb") as file:
            for offset in range(0, size, size // 256 + 1):
                file.seek(offset)
                digest.update(file.read(4096))
        return digest.hexdigest()[:12]

    def outputs(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[tuple[list[int], Floats, Floats]]:
        """For each batch: its texts' positions, the output, and a mask with 1 for each real token."""
        for start in range(0, len(texts), _WINDOW):
            # A user's "[SEP]" is text, not the separator.
            encoded = self._tokenizer.encode_batch(texts[start : start + _WINDOW], encode_special_tokens=True)
            waiting = sorted(range(len(encoded)), key=lambda row: len(encoded[row]), reverse=True)
            batches = []
            while waiting:
                count = max(1, _BATCH_TOKENS // len(encoded[waiting[0]]))
                rows, waiting = waiting[:count], waiting[count:]
                batches.append(([start + row for row in rows], self._padded([encoded[row] for row in rows])))
            if min(self._threads, len(batches)) == 1:
                yield from map(self._output, batches)
            else:
                with ThreadPoolExecutor(self._threads) as pool:
                    yield from pool.map(self._output, batches)

    def _output(self, batch: tuple[list[int], Inputs]) -> tuple[list[int], Floats, Floats]:
        rows, inputs = batch
        return rows, self._run(inputs), inputs["attention_mask"].astype(np.float32)

    def _padded(self, encoded: list[Any]) -> Inputs:
        ids, types, mask = np.zeros((3, len(encoded), len(encoded[0])), np.int64)
        ids[:] = self.config.get("pad_token_id") or 0
        for row, text in enumerate(encoded):
            length = len(text)
            ids[row, :length], types[row, :length], mask[row, :length] = text.ids, text.type_ids, 1
        return {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}

    def _numpy(self, weights: Path) -> Callable[[Inputs], Floats]:
        from threadpoolctl import threadpool_limits

        from groundling.models.bert import Bert
        from groundling.models.modernbert import ModernBert

        # BLAS's threads spin while they wait for each other. Where the cores are shared, as on Lambda,
        # that makes a query ten times slower. So each batch gets one thread, and batches run side by side.
        threadpool_limits(1, "blas")
        if self.config.get("model_type") == "modernbert":
            return ModernBert(weights, self.config, self.pools_first)
        return Bert(weights, self.config)


_loaded: WeakValueDictionary[tuple[Path, int | None], Encoder] = WeakValueDictionary()


def _shared_encoder(folder: Path, max_tokens: int | None) -> Encoder:
    """Documents, policies, intents and the directory would otherwise each hold a copy of the weights."""
    key = folder, max_tokens
    return _loaded.get(key) or _loaded.setdefault(key, Encoder(folder, max_tokens))


def switched(value: str | None, default: str) -> str | None:
    """The model that a setting asks for. It may name one, or only switch the default on or off."""
    word = (value or "off").lower()
    if word in ("none", "off", "false", "0"):
        return None
    return default if word in ("local", "on", "true", "1") else value


class LocalModel:
    """A model that a setting names, loaded on first use."""

    def __init__(self, model: str, setting: str, settings: Settings, max_tokens: int | None) -> None:
        self._model, self._setting, self._settings, self._max_tokens = model, setting, settings, max_tokens
        self._encoder: Encoder | None = None
        self._lock = threading.Lock()
        self._breaker = Breaker(_RETRY_SECONDS)
        self._loading: threading.Thread | None = None
        self._loading_lock = threading.Lock()
        self._patient_until = 0.0

    @property
    def name(self) -> str:
        return self._model

    def wait(self, seconds: float) -> None:
        """Load in the background, and raise `ModelUnavailable` once that has taken so long."""
        if self._encoder:
            return
        with self._loading_lock:
            if not (self._loading and self._loading.is_alive()):
                self._loading = threading.Thread(target=self._load, daemon=True)
                self._patient_until = time.monotonic() + seconds
                self._loading.start()
            loading = self._loading
        loading.join(min(seconds, self._patient_until - time.monotonic()))
        if loading.is_alive():
            raise ModelUnavailable(f"the model {self._model} is still being downloaded or loaded")

    @property
    def encoder(self) -> Encoder:
        with self._lock, self._breaker.guarding(ModelUnavailable):
            if not self._encoder:
                try:
                    encoder = _shared_encoder(model_folder(self._model, self._settings), self._max_tokens)
                    self.check(encoder)
                except (ModelUnavailable, OSError) as error:
                    cause = getattr(error, "strerror", error)
                    raise ModelUnavailable(
                        f"the model {self._model} cannot be loaded: {cause}; check {self._setting}"
                    ) from None
                self._encoder = encoder
            return self._encoder

    def check(self, encoder: Encoder) -> None:
        """Raise `ModelUnavailable` for a model of the wrong kind."""

    def problems(self) -> list[str]:
        return self._breaker.problems()

    def close(self) -> None:
        self._encoder = None

    def _load(self) -> None:
        # The outage keeps the failure for the next caller.
        with suppress(ModelUnavailable):
            _ = self.encoder


def _read(path: Path, reader: Callable[[Path], Any]) -> Any:
    try:
        return reader(path)
    except ModelUnavailable:
        raise
    except Exception:  # Each library has errors of its own, with no common base.
        raise ModelUnavailable(f"{path.name} is {'damaged' if path.exists() else 'missing'}") from None


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes()))


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MAX_THREADS)


def _onnx(weights: Path) -> Callable[[Inputs], Floats]:
    # Or else the runtime reports to its makers over the network. It reads this when imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _cores()
    # Idle threads would otherwise spin, and take the cores from the search that follows.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # It keeps a plan for each shape of input, and ours are all different.
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
    wanted = [entry.name for entry in session.get_inputs()]
    first = [session.get_outputs()[0].name]
    if not set(wanted) <= {"input_ids", "token_type_ids", "attention_mask"}:
        raise ModelUnavailable("it is not a text encoder")
    return lambda inputs: np.asarray(
        session.run(first, {name: inputs[name] for name in wanted})[0], np.float32
    )
