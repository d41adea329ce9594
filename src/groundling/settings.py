"""Every setting, read once: from the environment, then `.env`, then a secret on AWS.

pydantic-settings would not do: a `.env` may be UTF-16, and providers name their own variables.
"""

import ipaddress
import os
import re
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from groundling.errors import SetupError, first_problem
from groundling.files import read_dotenv


def is_http(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def _address(url: str) -> str:
    if not is_http(url):
        raise ValueError("should be an address that starts with http:// or https://")
    return url


def s3_place(url: str) -> tuple[str, str]:
    """The bucket and the key. A bucket or a folder stands for `documents.sqlite` in it."""
    bucket, _, key = url.removeprefix("s3://").partition("/")
    if not (url.startswith("s3://") and re.fullmatch(r"[\w.-]+", bucket)):
        raise ValueError("should look like s3://bucket/key")
    return bucket, key if key and not key.endswith("/") else f"{key}documents.sqlite"


def _s3_address(url: str) -> str:
    s3_place(url)
    return url


def _mongodb_address(uri: str) -> str:
    if not uri.startswith(("mongodb://", "mongodb+srv://")):
        raise ValueError("should be an address that starts with mongodb:// or mongodb+srv://")
    return uri


def _redis_address(url: str) -> str:
    if not url.startswith(("redis://", "rediss://", "unix://")):
        raise ValueError("should be an address that starts with redis://, rediss:// or unix://")
    return url


PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}


def _rates(text: str) -> list[tuple[int, str]]:
    rate = re.compile(rf"\s*([1-9][0-9]{{0,8}})\s*/\s*({'|'.join(PERIODS)})s?\s*")
    found = [rate.fullmatch(part) for part in text.lower().strip(",").split(",")]
    if not all(found):
        raise ValueError(f"should look like 20/minute,200/day: numbers from 1, for a {' or '.join(PERIODS)}")
    return [(int(one[1]), one[2]) for one in found if one]


def _index_prefix(prefix: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,99}", prefix):
        raise ValueError("should be lower-case letters, digits, dots, hyphens and underscores")
    return prefix


def _origin(url: str) -> str:
    """As a browser sends it: no path, and in lower case."""
    return url if url == "*" else "://".join(urlsplit(_address(url).lower())[:2])


_COMMAS = BeforeValidator(lambda text: [name.strip() for name in text.split(",") if name.strip()])
Names = Annotated[tuple[str, ...], _COMMAS]
Address = Annotated[str, AfterValidator(_address)]
IndexName = Annotated[str, AfterValidator(_index_prefix)]
Addresses = Annotated[tuple[Address, ...], _COMMAS]
LogLevel = Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)]


def _merged(sources: Sequence[Mapping[str, str | None]]) -> dict[str, str]:
    """The last one wins, and an empty value counts as unset."""
    return {
        name: value.strip() for source in sources for name, value in source.items() if value and value.strip()
    }


_PREFIX = "GROUNDLING_"
# Ours too, though they are not fields.
_OTHER_NAMES = ("GROUNDLING_RPC",)
# Not for operators: `serve` sets it for its own processes.
SHARED_FOLDER = "_GROUNDLING_SHARED_FOLDER"


def refuse_misspellings(
    given: Collection[str], known: Collection[str], in_files: Collection[str] = ()
) -> None:
    """Only where the setting that was meant is unset, and so would be left at its default."""
    spellings = {_letters(name): name for name in known}
    spellings |= {_letters(_PREFIX + name): name for name in known if not name.startswith(_PREFIX)}
    for name in given:
        if name not in known:
            meant = spellings.get(_letters(name)) or _mistyped(name, known, in_file=name in in_files)
            if meant and meant not in given:
                raise SetupError(f"{name} is not a setting; did you mean {meant}?")


def _mistyped(name: str, known: Collection[str], *, in_file: bool) -> str | None:
    """The setting that is a slip or two away. In the environment, REDIS_URI may be another program's."""
    # Such as AUTH0_KEY and GROUNDLING_ASSISTANT_ID, which are names of their own.
    if re.search(r"\d", name) or name.rpartition("_")[0] in known:
        return None
    typed, slips = _letters(name), {}
    for setting in known:
        if setting[0] != typed[:1]:
            continue
        right, ours = _letters(setting), setting.startswith(_PREFIX)
        most = 2 if ours and len(right) >= 20 else 1
        if abs(len(right) - len(typed)) <= most and (ours or in_file or sorted(right) == sorted(typed)):
            from difflib import SequenceMatcher

            shared = sum(block.size for block in SequenceMatcher(None, typed, right).get_matching_blocks())
            if (count := max(len(typed), len(right)) - shared) <= most:
                slips[setting] = count
    return min(slips, key=slips.__getitem__, default=None)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.upper()))


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, alias_generator=lambda name: _PREFIX + name.upper())

    provider: str | None = None
    summary_model: str | None = None
    fallback_model: str | None = None
    review_model: str | None = None
    allow_models: Names = ()
    deadline: float | None = Field(None, gt=0, allow_inf_nan=False)
    prompt_tokens: int | None = Field(None, ge=1000)
    unopened_think: bool = False
    native_tools: bool = True

    assistant: str = "tutor"
    assistants: Path | None = None
    allow_assistants: Names | None = None
    portal_assistant: str = "research"
    help_contact: str | None = None
    cors_origins: Annotated[tuple[Annotated[str, AfterValidator(_origin)], ...], _COMMAS] = ()

    embedding_model: str | None = None
    embedding_url: Address | None = None
    embedding_api_key: str | None = Field(None, repr=False)
    reranker: str | None = None
    reranker_url: Address | None = None
    reranker_api_key: str | None = Field(None, repr=False)
    fusion: Literal["score", "rank"] = "score"
    relevance: float = Field(0.46, ge=0, le=1)

    mcp_servers: Addresses = ()
    currency_url: Address = "https://api.frankfurter.dev"
    weather_url: Address = "https://api.open-meteo.com"
    geocoding_url: Address = "https://geocoding-api.open-meteo.com"
    duckduckgo_url: Address = "https://html.duckduckgo.com"
    searxng_url: Address | None = None
    progress_url: str | None = Field(None, alias="EVAL_PROGRESS_URL")

    otlp_endpoint: str | None = Field(None, alias="OTEL_EXPORTER_OTLP_ENDPOINT")

    index_url: Annotated[str, AfterValidator(_s3_address)] | None = None
    mongodb_uri: Annotated[str, AfterValidator(_mongodb_address)] | None = Field(
        None, alias="MONGODB_URI", repr=False
    )
    opensearch_node: Address | None = Field(None, alias="OPENSEARCH_NODE", repr=False)
    opensearch_username: str | None = Field(None, alias="OPENSEARCH_USERNAME")
    opensearch_password: str | None = Field(None, alias="OPENSEARCH_PASSWORD", repr=False)
    opensearch_aws_service: Literal["es", "aoss"] | None = Field(None, alias="OPENSEARCH_AWS_SERVICE")
    portal_papers_index: IndexName = Field("research_documents", alias="OPENSEARCH_INDEX")
    portal_patents_index: IndexName = Field("ip_documents", alias="OPENSEARCH_IP_INDEX")
    embedding_service_url: Address | None = Field(None, alias="EMBEDDING_SERVICE_URL")
    opensearch_ca_file: Path | None = Field(None, alias="OPENSEARCH_CA_FILE")
    opensearch_index_prefix: Annotated[str, AfterValidator(_index_prefix)] = Field(
        "groundling", alias="OPENSEARCH_INDEX_PREFIX"
    )

    redis_url: Annotated[str, AfterValidator(_redis_address)] | None = Field(
        None, alias="REDIS_URL", repr=False
    )
    cache_prefix: IndexName = "groundling"
    reply_cache_seconds: float = Field(90, ge=0, le=PERIODS["week"])
    rate_limit: Annotated[tuple[tuple[int, str], ...], BeforeValidator(_rates)] = ()
    rate_limit_exempt: Names = ()

    secret_id: str | None = Field(None, repr=False)
    data: Path | None = None
    baked: Path | None = None
    max_turns: int = Field(256, ge=1)
    log_level: LogLevel | None = None
    auth_key: str | None = Field(None, alias="AUTH_KEY", repr=False)
    admin_key: str | None = Field(None, repr=False)
    state_key: str | None = Field(None, repr=False)

    # Providers name their own variables, so models/ reads them from here.
    environment: Mapping[str, str] = Field(alias="environment", repr=False)

    @classmethod
    def load(cls, environment: Mapping[str, str] | None = None) -> Self:
        """Read the given variables, or by default the process's own and then `.env`."""
        in_files = read_dotenv() if environment is None else {}
        values = _merged([in_files, os.environ if environment is None else environment])
        if secret_id := values.get("GROUNDLING_SECRET_ID"):
            from groundling.aws import secret_settings

            secret = secret_settings(secret_id, values)
            values, in_files = _merged([secret, values]), in_files | secret
        names = [str(field.alias) for name, field in cls.model_fields.items() if name != "environment"]
        refuse_misspellings(values, [*names, *_OTHER_NAMES], in_files)
        try:
            return cls.model_validate({**values, "environment": values})
        except ValidationError as error:
            raise SetupError(" ".join(first_problem(error))) from None

    @property
    def on_lambda(self) -> bool:
        return "AWS_LAMBDA_FUNCTION_NAME" in self.environment

    @property
    def data_folder(self) -> Path:
        return self.data.expanduser() if self.data else self._default_folder

    @cached_property
    def _default_folder(self) -> Path:
        if self.on_lambda:
            return Path("/tmp/groundling")
        return Path(self.environment.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "groundling"

    @property
    def shared_folder(self) -> Path | None:
        """What the processes of one server share. None where this process is alone."""
        return Path(folder) if (folder := self.environment.get(SHARED_FOLDER)) else None

    def stored_at(self, name: str) -> Path:
        """A file in the data folder, or else the one that `groundling bake` made, which is read-only."""
        own = self.data_folder / name
        return self.baked / name if self.baked and not own.exists() and (self.baked / name).exists() else own

    def allows_assistant(self, name: str) -> bool:
        """On Lambda a request cannot leave the default assistant unless the operator says so."""
        if name == self.assistant.lower():
            return True
        if self.allow_assistants is None:
            return not self.on_lambda
        return bool({"*", name} & {allowed.lower() for allowed in self.allow_assistants})
