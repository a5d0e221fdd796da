"""Numba's compiler, less two parts that take a fifth of its time and make no loop faster."""

from typing import Any

from numba.core import codegen, compiler

WRAPPER = "_ZN7cpython"  # begins the name of the function that unpacks Python's arguments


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


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    """Numba's usual passes, which write their code into a `Library`."""

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = Library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()
