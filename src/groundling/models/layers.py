"""The arithmetic that the transformers in numpy share."""

import numpy as np

from groundling.models.arrays import Floats

# Values in one step of `gelu`. Its many passes over them then stay in the processor's cache.
_GELU_VALUES = 32_768


def attend(query: Floats, key: Floats, value: Floats, mask: Floats | None) -> Floats:
    """The last two axes are tokens and features. `mask` has -inf where a token may not look, and else 0."""
    attention = (query * query.shape[-1] ** -0.5) @ key.swapaxes(-1, -2)
    if mask is not None:
        attention += mask
    attention -= attention.max(-1, keepdims=True)
    np.exp(attention, out=attention)
    attended: Floats = attention @ value / attention.sum(-1, keepdims=True)
    return attended


def standardized(values: Floats, epsilon: float) -> Floats:
    """Layer normalization, before its weights."""
    centred: Floats = values - values.mean(-1, keepdims=True)
    centred /= np.sqrt(np.vecdot(centred, centred)[..., None] / values.shape[-1] + epsilon)
    return centred


def gelu(values: Floats) -> Floats:
    """x·Φ(x). numpy has no erf, so the normal tail is Abramowitz and Stegun's 26.2.17, good to 1e-7."""
    rows = values.reshape(-1, values.shape[-1])
    result = np.maximum(rows, 0)
    step = _GELU_VALUES // rows.shape[1] + 1
    for start in range(0, len(rows), step):
        size = np.abs(rows[start : start + step])
        t = 1 / (1 + 0.2316419 * size)
        tail = t * 1.330274429
        for coefficient in (-1.821255978, 1.781477937, -0.356563782, 0.319381530):
            tail += coefficient
            tail *= t
        tail *= np.exp(-0.5 * size * size)
        tail *= size * (2 * np.pi) ** -0.5
        result[start : start + step] -= tail
    return result.reshape(values.shape)
