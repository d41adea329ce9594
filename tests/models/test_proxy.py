import os

import pytest

from tests.helpers.model_server import ModelServer


@pytest.mark.parametrize("listener", [None, len], ids=["whole", "streamed"])
@pytest.mark.parametrize("exempt", [False, True])
def test_model_calls_follow_the_proxy_settings_without_a_warning(
    asker, model, monkeypatch, caplog, exempt, listener
):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    # The library warns once in a process.
    monkeypatch.setattr("langchain_openai.chat_models._client_utils._proxy_env_warning_emitted", False)
    with ModelServer() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("NO_PROXY", "127.0.0.1" if exempt else "")
        asker(model.env)(listener=listener)
    assert (len(proxy.received), len(model.received)) == ((0, 1) if exempt else (1, 0))
    assert "proxy" not in caplog.text
