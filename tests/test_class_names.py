import ast
from collections import defaultdict
from pathlib import Path

import workup


def test_public_classes_share_a_name_only_with_their_base():
    root, unrelated = Path(workup.__file__).parent, defaultdict(list)
    for path in sorted(root.rglob("*.py")):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                bases = {ast.unparse(base).rpartition(".")[2] for base in node.bases}
                unrelated[node.name] += [path.relative_to(root).as_posix()] * (node.name not in bases)
    assert {name: paths for name, paths in unrelated.items() if len(paths) > 1} == {}
