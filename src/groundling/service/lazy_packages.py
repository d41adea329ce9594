"""Importing only what we use of libraries whose packages import all their modules.

Each package named here gets an `__init__` that imports a name when it is first asked for. Nothing else about
the library changes. Only our own processes do this, never a program that calls the handlers.
"""

import ast
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

PACKAGES = {
    *("openai.types", "openai.types.chat", "openai.types.responses", "openai.types.shared"),
    *("openai.types.shared_params", "openai.types.graders", "openai.types.beta"),
    *("langchain_openai", "langchain_openai.chat_models", "langgraph_sdk", "langgraph_sdk.auth"),
    "langsmith.types",
}


def import_lazily() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    # httpx does without its own command line, for which it would import Rich, Click and Pygments.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]


def import_without(name: str, *optional: str) -> None:
    """Import a module as if these optional dependencies of its own were not installed."""
    hidden = [one for one in optional if one not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        with suppress(ImportError):
            import_module(name)
    finally:
        for one in hidden:
            del sys.modules[one]


class _Finder:
    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in PACKAGES else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        tree = ast.parse(self.get_data(self.path), self.path)
        rest = [line for line in tree.body if not isinstance(line, ast.ImportFrom)]
        used = {node.id for line in rest for node in ast.walk(line) if isinstance(node, ast.Name)}
        defines_its_own = any(getattr(line, "name", "") == "__getattr__" for line in rest)
        origins: dict[str, tuple[str, str]] = {}

        def can_wait(line: ast.stmt) -> bool:
            if defines_its_own or not isinstance(line, ast.ImportFrom) or line.module in (None, "__future__"):
                return False
            origin = "." * line.level + str(line.module)
            names = {alias.asname or alias.name: (origin, alias.name) for alias in line.names}
            if used & names.keys() or "*" in names or origin == self.name:
                return False
            origins.update(names)
            return True

        def on_first_use(name: str) -> Any:
            if name not in origins:
                raise AttributeError(f"module '{self.name}' has no attribute '{name}'")
            origin, attribute = origins[name]
            setattr(module, name, value := getattr(import_module(origin, self.name), attribute))
            return value

        tree.body = [line for line in tree.body if not can_wait(line)]
        vars(module)["__getattr__"] = on_first_use
        exec(compile(tree, self.path, "exec", dont_inherit=True), vars(module))
