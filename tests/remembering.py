"""Graders for the tests above the judge, which hand in the same few notebooks again and again."""

import os
from copy import deepcopy
from dataclasses import replace
from functools import partial

from autograder.grading.graders import Graders
from autograder.judge.grader import GradedNotebooks, Grader


class RememberingGraders(Graders):
    """The real judge sees the same files only once under the same checks.

    A test of the judge or the sandbox takes `tiny` or opens a grader, and these remember nothing.
    """

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self._graded, self._process = {}, os.getpid()

    def of(self, checks):
        grader = super().of(checks)
        grader.grade_or_raise = partial(self._grade, grader, (checks.assignment, checks.edition))
        return grader

    def _grade(self, grader, checks, student, files, own_keys=()):
        key = checks, tuple(files.items()), tuple(own_keys)
        # A forked job judges afresh, so that a test of `--jobs` compares two real judgements.
        if key in self._graded and os.getpid() == self._process:
            graded = deepcopy(self._graded[key])
            return replace(graded, result=replace(graded.result, student=student))
        graded = Grader.grade_or_raise(grader, student, files, own_keys)
        if not graded.result.held:  # another try may end otherwise
            self._graded[key] = deepcopy(GradedNotebooks(graded.result, graded.notebooks))
        return graded
