"""Writing a new plugin package."""

import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from aabench.errors import InputError
from aabench.registry import Registry

TEMPLATES = Path(__file__).parent / "template"
FILES = {
    "pyproject.toml": "pyproject.txt",
    "README.md": "readme.txt",
    "src/$package/__init__.py": "hooks.txt",
    "src/$package/encoder.py": "encoder.txt",
    "tests/test_$package.py": "test.txt",
}


def new_package(folder: Path) -> list[Path]:
    """Write a package whose encoder has the folder's name, and return its files."""
    name = folder.name
    if not re.fullmatch(r"[A-Za-z]([\w-]{0,60}[A-Za-z0-9])?", name, re.ASCII):
        raise InputError(
            f"{name!r} is no valid name: use letters, digits, '_' and '-', from a letter to a"
            " letter or digit"
        )
    if (folder.exists() or folder.is_symlink()) and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists, and nothing is overwritten")
    package = "aabench_" + name.lower().replace("-", "_")
    if Registry().has("encoders", name) or find_spec(package):
        raise InputError(f"the name {name} is taken by an installed plugin. Choose another.")
    words = {"name": name, "package": package, "distribution": package.replace("_", "-")}
    paths = [folder / Template(path).substitute(words) for path in FILES]
    for path, template in zip(paths, FILES.values()):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(Template((TEMPLATES / template).read_text("utf-8")).substitute(words))
    return paths
