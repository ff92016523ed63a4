"""Puts the course into the wheel as data, so that `import solutions` finds nothing installed."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Starter(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout; a copy would be one more set of the answers.
        if version != "editable":
            for name in ("source", "solutions", "nbgrader_config.py"):
                build_data["force_include"][name] = f"autograder/starter/{name}"
