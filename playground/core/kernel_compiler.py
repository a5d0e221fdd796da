"""Numba's compiler, less the parts that take a quarter of its time and make no loop faster."""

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
