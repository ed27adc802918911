"""The manual's links, and the code that the architecture page names, exist."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "desktop" / "workup"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def defined_in(scope):
    for node in scope.body:
        match node:
            case ast.ClassDef(name=name):
                yield name
                yield from (f"{name}.{member}" for member in defined_in(node))
            case (
                ast.FunctionDef(name=name)
                | ast.AnnAssign(target=ast.Name(id=name))
                | ast.Assign(targets=[ast.Name(id=name)])
            ):
                yield name


def test_the_architecture_page_names_only_code_that_exists():
    known = set()
    for path in SOURCE.rglob("*.py"):
        module = path.parent.name if path.stem == "__init__" else path.stem
        for name in defined_in(ast.parse(path.read_bytes())):
            known |= {name, f"{module}.{name}"}
    cited = set(re.findall(r"`([^`]+)`", prose(ROOT / "docs" / "architecture.md")))
    paths = {name for name in cited if (SOURCE / name).exists() or (ROOT / name).exists()}
    assert cited
    assert cited - paths - known == set()


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    listed = {(index.parent / file) for file in re.findall(r"\]\(([^)#]+)\)", prose(index))}
    assert {page for page in PAGES[1:] if page.parent.name != "library"} - listed == {index}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_page_that_the_bundle_copies_links_to_no_other_file():
    assert not re.findall(r"\]\((?!\w+:|#)[^)]*\)", prose(ROOT / "docs" / "guides" / "install.md"))
