"""Keep a second child in step with a notebook's run, for code that the first must never see."""

from autograder.sandbox.session import Code, Ran, Session

SHARE_OF_TIME = 2  # so that a cell that only just finished in the first child is not lost here


class Follower:
    """`script` is the code that has finished so far, with each test whole. It grows with the run.

    The child starts at its first use, and catches up only when it is asked to run something.
    """

    def __init__(self, session: Session, script: list[Code]) -> None:
        self.session, self._script = session, script
        self._done = 0

    @property
    def has_started(self) -> bool:
        return self._done > 0

    def run_for_last(self, code: Code) -> Ran:
        """Catch up with the script, but run this code in place of its last entry."""
        for earlier in self._script[self._done : -1]:
            self.session.run(earlier, SHARE_OF_TIME)
        self._done = len(self._script)
        return self.session.run(code)
