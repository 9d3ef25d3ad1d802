import ast
from pathlib import Path

import ingaflow

PACKAGE = Path(ingaflow.__file__).parent
STAGES = {"sources", "reading", "causal", "chains", "terms"}
LAYERS = [
    {"errors", "plural", "records", "japanese", "models"},
    {"lake"},
    STAGES,
    {"pipeline", "query", "training", "sample"},
    {"web", "cli", "arguments"},
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names}


def imports():
    """(file, its part of the package, a module that it imports), wherever in the file the import stands."""
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path, part, f"{node.module}.{alias.name}") for alias in node.names)


def test_imports_go_one_way():
    for path, part, module in imports():
        if part in LEVEL and module.startswith("ingaflow."):
            other = module.split(".")[1]
            assert LEVEL[other] <= LEVEL[part], f"{path} imports {module}"
            assert other == part or not {other, part} <= STAGES, f"{path} imports {module}"


def test_the_package_never_imports_airflow():
    assert [path for path, _, module in imports() if module.split(".")[0] == "airflow"] == []
