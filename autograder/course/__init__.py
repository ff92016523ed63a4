"""A course folder: its settings, its files, and how it plugs into nbgrader."""

import os
import shutil
import sysconfig
from typing import Any

__all__ = ["use_engine"]


def use_engine(c: Any) -> None:
    """Call this in nbgrader_config.py, so that nbgrader's own commands use this engine."""
    # nbgrader runs `alembic` to make a gradebook, which fails where the venv is not activated.
    if not shutil.which("alembic"):
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    # By name, since importing nbgrader takes seconds and most commands do without it.
    plugins, stock = "autograder.nbgrader_plugins", "nbgrader.preprocessors"
    c.GenerateAssignment.preprocessors = [f"{plugins}.ReleaseNotebook"]
    c.Autograde.exporter_class = f"{plugins}.SubmissionExporter"
    c.Autograde.sanitize_preprocessors = []
    # SaveAutoGrades is left out, because the engine has already written the scores.
    c.Autograde.autograde_preprocessors = [
        f"{plugins}.GradeSubmission",
        f"{stock}.LimitOutput",
        f"{stock}.AssignLatePenalties",
        f"{stock}.CheckCellMetadata",
    ]
    c.GenerateFeedback.exporter_class = f"{plugins}.FeedbackExporter"
    c.GenerateFeedback.preprocessors = []
    c.GenerateFeedback.force = True  # `autograder grade` has already written a page
    c.ExportApp.plugin_class = f"{plugins}.CsvExport"
