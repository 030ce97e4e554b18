"""The shape of the package, as docs/architecture.md states it."""

import ast
from collections import Counter, defaultdict

from support import ROOT

MODULES = sorted((ROOT / "python" / "probe_stats").rglob("*.py"))


def test_no_two_classes_have_the_same_name():
    homes = defaultdict(list)
    for path in MODULES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Study" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


def test_no_folder_has_more_than_twelve_modules():
    sizes = Counter(path.parent for path in MODULES if path.name != "__init__.py")
    assert max(sizes.values()) <= 12, sizes.most_common(3)
