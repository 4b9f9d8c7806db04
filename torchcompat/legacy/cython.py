"""The defaults of Cython 0.29, for the project's own files."""

from typing import Any

from torchcompat import effects
from torchcompat.context import current

_DIRECTIVES = {"cpow": True, "legacy_implicit_noexcept": True, "c_api_binop_methods": True}
_NUMPY_TYPES = {"int_t": "npy_long", "uint_t": "npy_ulong", "long_t": "npy_longlong", "ulong_t": "npy_ulonglong"}


def compile_as_before(main: Any) -> None:
    run_pipeline, find_module = main.run_pipeline, main.Context.find_module

    def run_old_pipeline(source: str, options: Any, full_module_name: Any = None, context: Any = None) -> Any:
        if current.project is None or current.project.contains(source):  # None in a script that `fix` edited
            effects.note("cython-defaults")
            context = context or main.Context.from_options(options)
            context.compiler_directives = {**_DIRECTIVES, **context.compiler_directives}
            context.set_language_level(options.language_level or 2)
        return run_pipeline(source, options, full_module_name, context)

    def find_module_with_old_types(self: Any, name: str, *args: Any, **kwargs: Any) -> Any:
        scope = find_module(self, name, *args, **kwargs)
        if name == "numpy" and scope:
            entries = scope.entries
            flags = {new.replace("ARRAY_", ""): new for new in entries if new.startswith("NPY_ARRAY_")}
            for old, new in {**_NUMPY_TYPES, **flags}.items():
                if new in entries:
                    entries.setdefault(old, entries[new])
        return scope

    main.run_pipeline, main.Context.find_module = run_old_pipeline, find_module_with_old_types
