"""Run a stopped cell again statement by statement, so that an experiment costs only itself."""

from dataclasses import replace

from autograder.notebook.statements import statements
from autograder.sandbox.session import Code, Session

SHARE_OF_TIME = 0.25  # of a cell's, for each statement
MOST_STOPS, MOST_STATEMENTS = 2, 200


def salvage(session: Session, code: Code) -> list[Code]:
    """Run the cell's statements one by one, and return the code that ran in the cell's place."""
    found = [s for s in statements(code.source) or () if s.lines]
    if not 1 < len(found) <= MOST_STATEMENTS or not any(s.binds for s in found):
        return []
    lines, ran, stops = code.source.split("\n"), [], 0
    for span in dict.fromkeys(s.lines for s in found if s.binds or s.changes):
        alone = replace(code, source="\n" * span.start + "\n".join(lines[span.start : span.stop]))
        if stops < MOST_STOPS and not session.run(alone, SHARE_OF_TIME).stopped:
            ran.append(alone)
            continue
        stops += 1
        # An earlier value of a name that it binds was never the student's answer.
        names = sorted(name for s in found if s.lines == span for name in s.binds)
        forget = Code("".join(f"globals().pop({name!r}, None);" for name in names))
        if names and not session.run(forget).stopped:
            ran.append(forget)
    return ran
