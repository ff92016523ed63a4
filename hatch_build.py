"""Puts the course into the wheel as data, so that `import solutions` finds nothing installed."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LEFT_OUT = {"sealed.key", "__pycache__", ".ipynb_checkpoints"}


class Starter(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout; a copy would be one more set of the answers.
        if version != "editable":
            for name in course_files(Path(self.root)):
                build_data["force_include"][name] = f"autograder/starter/{name}"


def course_files(root: Path) -> list[str]:
    """List what a new course and the demo start with. Each course makes its own sealed key."""
    paths = [*root.glob("source/**/*"), *root.glob("solutions/**/*"), root / "nbgrader_config.py"]
    paths += root.glob("demo/*.toml")
    names = [path.relative_to(root) for path in paths if path.is_file()]
    return sorted(name.as_posix() for name in names if not LEFT_OUT.intersection(name.parts))
