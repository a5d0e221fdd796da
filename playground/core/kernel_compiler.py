"""Numba's compiler, less the parts that take a third of its time and hardly speed up a loop."""

from typing import Any

from numba import types
from numba.core import codegen, compiler
from numba.core.runtime.context import NRTContext
from numba.extending import models, reflect, register_model

WRAPPER = "_ZN7cpython"  # begins the name of the function that unpacks Python's arguments


class WholeTuple(models.TupleModel):  # type: ignore[misc]
    """A named tuple that is passed as one value, where Numba would pass seven for each array."""

    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value


@register_model(types.NamedTuple)  # type: ignore[untyped-decorator]
def tuple_model(manager: Any, kind: Any) -> Any:
    """Pass only this program's named tuples whole, since others may be in code already compiled."""
    is_ours = kind.instance_class.__module__.startswith("playground.")
    return (WholeTuple if is_ours else models.TupleModel)(manager, kind)


@reflect(types.NumPyRandomGeneratorType)  # type: ignore[untyped-decorator]
def release_generator(kind: Any, value: Any, call: Any) -> None:
    """Let go of a generator after a call. Numba keeps it for ever if it counts no references."""
    if not call.context.enable_nrt:
        NRTContext(call.context, True).decref(call.builder, kind, value)


class Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """A function's machine code, which LLVM optimises once, with all that it calls inlined."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.name.startswith(WRAPPER):  # It is long, and runs only once for each call.
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        """Leave out the first round, in which each function is optimised by itself."""
        module.data_layout = self._codegen._data_layout

    def _finalize_specific(self) -> None:
        """Make no machine code of a kernel that Python cannot call, since each caller copies it."""
        defined = [each for each in self._final_module.functions if not each.is_declaration]
        if not any(function.name.startswith(WRAPPER) for function in defined):
            self._finalized = True
            self._get_module_for_linking()  # This sets aside the copy that callers get.
            for function in defined:
                function.linkage = "available_externally"
        super()._finalize_specific()


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    """Numba's usual passes, which write their code into a `Library`."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = Library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()
