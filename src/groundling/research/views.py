"""The query that a tool call stands for, for the line that says what was counted."""

from typing import Any

from pydantic import ValidationError

from groundling.directory.query import Query
from groundling.engine.evidence import Observation
from groundling.research.tools import QUERY

# What each tool asks for where its arguments do not say.
_DEFAULTS: dict[str, dict[str, Any]] = {
    QUERY: {},
    "search_research": {},
    "search_ip": {"what": "patents"},
    "experts_by_research_area": {"what": "people"},
    "list_department_faculty": {"what": "people"},
    "get_faculty_profile": {"measure": "profile"},
    "get_department_profile": {"measure": "profile"},
    "compare_faculty": {"measure": "profile"},
    "get_research_trends": {"group_by": "year"},
    "get_publication_stats": {"group_by": "year"},
    "get_ip_stats": {"what": "patents", "group_by": "year"},
}
_FIELDS = {
    **dict.fromkeys(["query", "topic"], "topics"),
    **dict.fromkeys(["author", "inventor", "name"], "people"),
    **dict.fromkeys(["department", "unit"], "units"),
    "type_of_ip": "types",
    "sort": "order",
    "sort_by": "measure",
}
_VALUES = {
    "order": {"citations": "most", "year": "newest"},
    "measure": {"papers": "count"},
    "group_by": {"department": "unit", "document_type": "type", "inventor": "person"},
}


def query_of(seen: Observation) -> Query | None:
    """A question that was refused leaves no query for a follow-up to edit. One that asks back does."""
    if not (seen.ok and seen.tool in _DEFAULTS):
        return None
    if "problem" in seen.result.data and not seen.result.data.get("candidates"):
        return None
    fields = {
        _FIELDS.get(name, name): value for name, value in seen.arguments.items() if value not in (None, "")
    }
    if seen.tool != QUERY:
        fields |= {
            name: values.get(fields[name], fields[name]) for name, values in _VALUES.items() if name in fields
        }
        fields["compare"] = [fields.pop(name) for name in ("name_a", "name_b") if name in fields]
        fields |= {"group_by": "unit"} if fields.pop("group_by_department", None) else {}
    try:
        return Query.model_validate(_DEFAULTS[seen.tool] | fields)
    except ValidationError:
        return None
