"""The package's shape: public signatures that an editor can show, and few loose modules."""

import inspect
from pathlib import Path

import pytest
import ssmt

MOST_TOP_LEVEL_MODULES = 8


def public_functions(package):
    """Each exported function, and each constructor and public method of an exported class, by name."""
    for name in package.__all__:
        value = getattr(package, name)
        if inspect.isfunction(value):
            yield name, value
        elif inspect.isclass(value):
            for member, method in inspect.getmembers(value, inspect.isroutine):
                is_public = not member.startswith("_") or member in ("__init__", "__call__")
                # Methods that are inherited from the standard library are not ours to change.
                if is_public and (getattr(method, "__module__", None) or "").startswith("ssmt."):
                    yield f"{name}.{member}", method


def takes_any_keyword(function):
    parameters = inspect.signature(function).parameters.values()
    return any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)


@pytest.mark.parametrize(
    ("package", "examples"),
    [
        (ssmt, {"adapt", "Translator.train", "Aligner.align", "Corpus.__init__"}),
        (ssmt.semisupervised, {"mt_yarowsky", "co_train"}),
    ],
    ids=["ssmt", "ssmt.semisupervised"],
)
def test_public_functions_name_all_their_keywords(package, examples):
    functions = dict(public_functions(package))
    assert examples <= set(functions)
    assert [name for name, function in functions.items() if takes_any_keyword(function)] == []


def test_the_modules_are_in_folders():
    modules = [path.name for path in Path(ssmt.__file__).parent.glob("*.py")]
    assert len(modules) <= MOST_TOP_LEVEL_MODULES, modules
