"""The line that ends each reply and says what was counted.

It holds the whole query, so a follow-up can edit it with nothing carried but the messages.
"""

import re

from pydantic import ValidationError

from groundling.directory.query import Query
from groundling.files import wording
from groundling.markdown import as_markdown

COUNTED, OFFERED = (wording(__file__)[name] for name in ("counted", "offered"))
_LISTS = {name for name, field in Query.model_fields.items() if field.default == []}


def write(query: Query, opening: str = COUNTED) -> str:
    fields = {name: value for name, value in query.given.items() if name != "what"}
    parts = [
        f"{name.replace('_', ' ')} = {as_markdown(_plain(one))}"
        for name, value in fields.items()
        for one in (value if name in _LISTS else [value])
    ]
    return f"{opening} {'; '.join([query.what, *parts])}."


def read(reply: str, opening: str = COUNTED) -> Query | None:
    if not (lines := re.findall(rf"(?m)^{re.escape(opening)} (.+)\.$", reply)):
        return None
    what, *parts = re.sub(r"\\(.)", r"\1", lines[-1]).split("; ")
    fields: dict[str, object] = {"what": what}
    pairs = [(name.replace(" ", "_"), value) for name, _, value in (part.partition(" = ") for part in parts)]
    for name, value in pairs:
        fields[name] = [one for other, one in pairs if other == name] if name in _LISTS else value
    try:
        return Query.model_validate(fields)
    except ValidationError:
        return None


def _plain(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value).replace(";", ",")
