"""This module loads a user's definitions without running the script around them.

Python looks a global name up among the built-in names when the module lacks it. `Definitions`
stands in for those, and runs the statements that make a name when that name is first used.
The user's other files are imported in the same way.
"""

import __future__

import ast
import builtins
import copy
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from playground.student_code.code import AgentError, guarded, is_users, new_module
from playground.student_code.source import Program, Statement, read_program

DEFINING = ast.FunctionDef | ast.ClassDef
IMPORTING = ast.Import | ast.ImportFrom
FILLING = {"append", "extend", "insert", "add", "update", "setdefault"}  # methods of containers


class Importer(MetaPathFinder, Loader):
    """The importer of a user's files, which makes each one's names only as they are used.

    It installs itself for good, so make one only in the user's own process.
    """

    def __init__(self, answers: set[str]) -> None:
        self.answers = answers  # the names that only a training script would call
        self.stand_ins: list[tuple[Any, AgentError]] = []  # for imports that failed
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def definitions(self, file: str, program: Program) -> "Definitions":
        """Return the global names of the file that holds the answer."""
        return Definitions(new_module(file), program, self)

    def missed_import(self) -> AgentError | None:
        """Return the error of an import that failed, if the code has called what it imports."""
        return next((error for stand_in, error in self.stand_ins if stand_in.mock_calls), None)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if not (spec and spec.origin and is_users(spec.origin)):
            return None
        spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        program = read_program(Path(str(module.__file__)))
        for error in program.unreadable.values():
            raise error
        Definitions(module, program, self)


class Definitions(dict[str, Any]):
    """The global names of a file. Statements that train or test an answer are never run."""

    def __init__(self, module: ModuleType, program: Program, importer: Importer) -> None:
        super().__init__(vars(builtins))
        self._globals, self._importer = vars(module), importer
        self._globals |= {"__builtins__": self, "__getattr__": self._attribute}
        self._unreadable = program.unreadable
        self._waiting: dict[str, list[Statement]] = {}  # by the name that each one sets
        self._starred: list[Definitions] = []  # the user's files that it imports * from
        statements = [one for each in program.statements for one in _one_import_each(each)]
        defined = {each.node.name for each in statements if isinstance(each.node, DEFINING)}
        for statement in statements:
            for name in _names_set_by(statement.node):
                waiting = self._waiting.setdefault(name, [])
                is_script = _is_script(statement.node, name, importer.answers, defined)
                waiting += [] if is_script else [statement]
                if isinstance(statement.node, DEFINING | IMPORTING):
                    self.pop(name, None)
        for statement in statements:
            if isinstance(statement.node, ast.Expr) and _text(statement).startswith("sys.path."):
                with suppress(AgentError):
                    self._run(statement)
        for name, waiting in list(self._waiting.items()):
            if waiting and name not in self and all(map(_sets_a_constant, waiting)):
                self._make(name)

    def load(self, name: str) -> Any:
        """Return the value of a global name."""
        return self._globals[name] if name in self._globals else self[name]

    def sets(self, name: str) -> bool:
        """Return whether a statement of the file sets a global name."""
        return name in self._waiting or name in self._unreadable

    def __missing__(self, name: str) -> Any:
        if name in self._unreadable:
            raise self._unreadable[name]
        self._make(name if name in self._waiting else "*")
        if name in self._waiting and name not in self._globals:
            raise ImportError(f"only the script sets `{name}`, and it is not run; pass it in")
        if name not in self._globals:
            starred, self._starred = self._starred, []  # so that two files cannot ask each other
            try:
                for other in starred:
                    with suppress(KeyError):
                        self._globals[name] = other.load(name)
            finally:
                self._starred = starred
        return self._globals[name]

    def _attribute(self, name: str) -> Any:
        """Return a name for another file that imports it."""
        with suppress(KeyError):
            if not name.startswith("__"):
                return self.__missing__(name)
        raise AttributeError(f"module {self._globals['__name__']!r} has no attribute {name!r}")

    def _make(self, name: str) -> None:
        """Run the statements that set a name, and those of any other name that they set."""
        names, waiting = set[str](), self._waiting.get(name, [])
        while waiting:
            statement = waiting[0]
            names |= (alike := _names_set_by(statement.node))
            for others in map(self._waiting.__getitem__, alike):
                others[:] = [each for each in others if each is not statement]
            self._run(statement)
        for other in names - {name}:
            self._make(other)

    def _run(self, statement: Statement) -> None:
        tree, flags = ast.Module([statement.node], []), __future__.annotations.compiler_flag

        def run() -> None:
            code = compile(tree, statement.file, "exec", flags, dont_inherit=True)
            if isinstance(node := statement.node, ast.ImportFrom) and node.names[0].name == "*":
                self._import_all(node, code)
            else:
                exec(code, self._globals)

        try:
            guarded(statement.where, run)
        except AgentError as error:
            [name, *_] = _names_set_by(statement.node) or ["*"]
            if name == "*" or not isinstance(statement.node, IMPORTING):
                raise
            self._globals[name] = self._stand_in(statement, error)

    def _import_all(self, node: ast.ImportFrom, code: CodeType) -> None:
        """Run `from module import *`, but keep every name that this file sets for itself."""
        imported: dict[str, Any] = {}
        exec(code, self._globals, imported)
        self._globals |= {key: each for key, each in imported.items() if key not in self._waiting}
        module = builtins.__import__(node.module or "", self._globals, {}, ["*"], node.level)
        if isinstance(other := vars(module).get("__builtins__"), Definitions):
            self._starred.append(other)

    def _stand_in(self, statement: Statement, error: AgentError) -> Any:
        """Return an object that does nothing, such as drawing no plot or no progress bar."""
        from unittest.mock import MagicMock

        def progress_bar(items: Any = (), *rest: Any, **_: Any) -> Any:
            bar = MagicMock()
            bar.__iter__.return_value = range(items, *rest) if isinstance(items, int) else items
            bar.__enter__.return_value = bar
            return bar

        stand_in = MagicMock()
        if "tqdm" in _text(statement):
            stand_in.side_effect = stand_in.tqdm = stand_in.trange = progress_bar
        else:
            self._importer.stand_ins.append((stand_in, error))
        return stand_in


def _text(statement: Statement) -> str:
    return ast.unparse(statement.node)


def _sets_a_constant(statement: Statement) -> bool:
    node = statement.node
    simple = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
    return simple and isinstance(getattr(node, "value", None), ast.Constant)


def _one_import_each(statement: Statement) -> Iterator[Statement]:
    """Yield a statement, or one for each name if it imports several."""
    if not isinstance(statement.node, IMPORTING):
        yield statement
        return
    for alias in statement.node.names:
        single = copy.copy(statement.node)
        single.names = [alias]
        yield statement._replace(node=single)


def _parts(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a statement and its parts, but not the inside of a definition."""
    yield node
    if not isinstance(node, DEFINING | ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from _parts(child)


def _names_set_by(node: ast.stmt) -> set[str]:
    """Return the global names that a statement sets, or whose contents it changes."""
    names = set()
    for part in _parts(node):
        if isinstance(part, DEFINING):
            names.add(part.name)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, ast.Call) and getattr(part.func, "attr", "") in FILLING:
            names.add(ast.unparse(part.func).partition(".")[0].partition("[")[0])
        elif isinstance(getattr(part, "ctx", None), ast.Store):
            while isinstance(part, ast.Attribute | ast.Subscript):
                part = part.value
            names |= {part.id} if isinstance(part, ast.Name) else set()
    return names


def _is_script(node: ast.stmt, name: str, answers: set[str], defined: set[str]) -> bool:
    """Return whether a statement that sets a name trains or tests, and so must not be run.

    Any call of an answer does. So does any loop, but for a `for` that only fills the name's table.
    """
    parts = list(_parts(node))
    called = {ast.unparse(p.func).rpartition(".")[2] for p in parts if isinstance(p, ast.Call)}
    if not any(isinstance(part, ast.For | ast.While) for part in parts):
        return bool(called & answers)
    rebinds = any(
        isinstance(part, ast.Name) and part.id == name and isinstance(part.ctx, ast.Store)
        for part in parts
    )
    is_open_ended = any(isinstance(part, ast.While) for part in parts)
    return rebinds or is_open_ended or bool(called & (answers | defined | {"step", "reset"}))
