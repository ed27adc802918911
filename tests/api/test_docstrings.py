"""Every exported function documents its parameters and what it returns, and has an example that runs."""

import doctest
import inspect
import pkgutil
import re

import pytest

import workup


def methods(owner):
    """Without those that scikit-learn's base classes bring."""
    found = inspect.getmembers(owner, inspect.isfunction)
    ours = ((name, one) for name, one in found if one.__module__.startswith("workup."))
    return {f"{owner.__name__}.{name}": one for name, one in ours if not name.startswith("_")}


EXPORTED = {name: getattr(workup, name) for name in workup.__all__}
DOCUMENTED = {name: one for name, one in EXPORTED.items() if inspect.isfunction(one)}
DOCUMENTED |= {"WorkupClassifier": workup.WorkupClassifier}
DOCUMENTED |= methods(workup.Case) | methods(workup.WorkupClassifier)
RUN_ELSEWHERE = {"self_test"}
"""It drives the whole window, which the bundle's check does."""


def section(documented, title):
    """The text under a numpydoc heading; empty if there is none."""
    parts = re.split(r"^(\w+)\n-{3,}\n", inspect.cleandoc(documented.__doc__ or ""), flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True)).get(title, "").strip()


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_parameter_and_the_result_are_described(name):
    documented = DOCUMENTED[name]
    entries = re.findall(r"^(\S[^:\n]*)(?::.*)?\n +\S", section(documented, "Parameters"), re.MULTILINE)
    described = [one.strip(" *") for entry in entries for one in entry.split(",")]
    assert sorted(described) == sorted(set(inspect.signature(documented).parameters) - {"self"})
    assert section(documented, "Attributes" if inspect.isclass(documented) else "Returns")
    assert ">>> " in section(documented, "Examples")


@pytest.mark.parametrize("name", sorted(DOCUMENTED.keys() - RUN_ELSEWHERE))
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, failures = section(DOCUMENTED[name], "Examples"), []
    example = doctest.DocTestParser().get_doctest(text, {"workup": workup}, name, None, None)
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    outcome = runner.run(example, out=failures.append)
    assert outcome.attempted
    assert not outcome.failed, "".join(failures)


def test_no_exported_name_hides_a_module():
    """`import workup.cases.case` would fail beside a function `workup.cases`."""
    modules = {module.name for module in pkgutil.iter_modules(workup.__path__)}
    assert "api" in modules
    assert not modules & EXPORTED.keys()
