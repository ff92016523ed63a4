"""What the commands print. Students' text is shown as text, never as markup or control codes."""

import io
import json
import logging
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console

from autograder.result import Outcome

if TYPE_CHECKING:
    from autograder.authoring.audit import Audit
    from autograder.authoring.release import Released
    from autograder.authoring.sync import Synced
    from autograder.copying.pairs import Pair
    from autograder.exports.exporting import Exported
    from autograder.grading.run import Regraded
    from autograder.rules.changes import Change
    from autograder.rules.standing import Standing

T = TypeVar("T")
MOST_ROWS = 60
log = logging.getLogger("autograder")
out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True)


def harmless(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def say(text: str, style: str = "", console: Console = out) -> None:
    console.print(harmless(text), style=style, soft_wrap=True)


class Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record), "yellow", err)


def set_up() -> None:
    """Print the engine's log here, and print `?` for a character that the terminal cannot show."""
    log.handlers = [Log()]
    log.propagate = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def with_progress(items: Iterable[T], total: int, description: str) -> Iterator[T]:
    if not err.is_terminal:
        say(f"{description}: {total}", console=err)
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    # No refresh thread, since jobs are forked meanwhile; no redirection, since stdout may be JSON.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=err, transient=True, auto_refresh=False, redirect_stdout=out.is_terminal
    ) as progress:
        bar = progress.add_task(description, total=total)
        progress.refresh()
        for item in items:
            progress.update(bar, advance=1, refresh=True)
            yield item


def show_demo(folder: Path, name: str) -> None:
    say("\nWhere to look next:", "bold")
    say(f"  a student's feedback   {folder}/feedback/synthetic-02/{name}/{name}.html")
    say(f"  what students get      {folder}/release/{name}.ipynb")
    say(f"  the marks as CSV       cd {folder} && autograder export {name} --to csv")
    say(f"  the instructor's desk  cd {folder} && autograder desk")
    say(f"  the class report       {folder}/reports/{name}.html")


def show_sync(assignment: str, synced: "Synced", written: bool) -> None:
    for note in synced.notes:
        say(note, "yellow")
    for path in synced.files:
        say(f"{'Wrote' if written else 'Out of date:'} {os.path.relpath(path)}")
    if not synced.files:
        say(f"{assignment} is up to date.")


def show_release(assignment: str, released: "Released") -> None:
    paths = " or ".join(map(os.path.relpath, released.to_hand_out))
    say(f"Released {assignment}. Hand out {paths}")
    for note in released.notes:
        say(f"  {note}")


def show_export(exported: "Exported", output: Path) -> None:
    if exported.students:
        say(f"Wrote {os.path.relpath(output)}, with {exported.students} student(s).")
    for place in {name.partition("/")[0] for name in exported.feedback}:
        say(f"The feedback is in {os.path.relpath(output.parent / place)}")
    if exported.file.advice:
        say(exported.file.advice)


def show_audit(assignment: str, found: "Audit") -> None:
    for problem in found.problems:
        say(f"✗ {problem}", "red")
    for warning in found.warnings:
        say(f"! {warning}", "yellow")
    verdict = f"{len(found.problems)} problem(s)" if found.problems else "passed"
    say(f"{assignment}: {verdict}", "bold")
    say(
        f"  Tried the source, a blank, junk answers, {found.mistakes} known mistakes, "
        f"{found.alternatives} other right answers, {found.chains} chains of them and "
        f"{found.mutants} mutants "
        f"({found.equivalent_mutants} declared equivalent), and searched for leaks."
    )
    if found.keys:
        say(f"  Tried the own numbers of {found.keys} keys.")


def show_class(regraded: Iterable["Regraded"], count: int, as_json: bool, stored: bool) -> int:
    """Print the results as they arrive. Returns how many students have no score."""
    summary, changes = Summary(count), []
    for standing, change in _with_all_flags(with_progress(regraded, count, "Submissions")):
        summary.add(standing)
        if change:
            changes.append(change)
        if as_json:
            print(json.dumps(standing.result.to_json()), flush=True)
    if not as_json:
        summary.show()
    _show_changes(changes, stored, err if as_json else out)
    return summary.held + summary.waiting


def _with_all_flags(regraded: Iterable["Regraded"]) -> Iterator["Regraded"]:
    """Hold back results from the first one that has a key until the whole class is graded.

    Only then is it known which students share a key, and so which of them get that flag.
    """
    waiting: list[Regraded] = []
    for each in regraded:
        if waiting or each[0].result.keys:
            waiting.append(each)
        else:
            yield each
    yield from waiting


def _show_changes(changes: list["Change"], stored: bool, console: Console) -> None:
    def mark(score: float | None) -> str:
        return "none" if score is None else f"{round(score, 2) + 0:g}"  # + 0 turns -0.0 into 0.0

    for change in sorted(changes, key=lambda change: change.rise):
        if change.rise < 0:
            word = "fell" if stored else "would fall"
        elif change.rise > 0:
            word = "rose" if stored else "would rise"
        else:
            word = "changed" if stored else "would change"
        where = ", ".join(f"{e.id} {mark(e.before)} → {mark(e.after)}" for e in change.exercises)
        moved = f"{change.student} {word} from {mark(change.before)} to {mark(change.after)}"
        style = "yellow" if change.rise < 0 else ""
        say(f"{moved}: {where}" if where else moved, style, console)


class Summary:
    """The table that ends a run. In a large class it lists only those who need a person."""

    def __init__(self, class_size: int) -> None:
        self.everyone = class_size <= MOST_ROWS
        self.rows: list[tuple[str, str, str]] = []
        self.scores: list[float] = []
        self.held = self.waiting = 0
        self.maximum = 0.0

    def add(self, standing: "Standing") -> None:
        """The score is that of the checked exercises, with a marker's changes, as exported."""
        result = standing.result
        self.maximum = result.max_score
        self.held += result.held
        self.waiting += bool(standing.waiting)
        if standing.total is not None:
            self.scores.append(sum(standing.exercises))
        if self.everyone or result.held or standing.flags:
            lost = [e.id for e in result.exercises if standing.outcome_of(e) != Outcome.RIGHT]
            remarks = [result.reason] if result.reason else []
            if lost:
                more = f" and {len(lost) - 4} more" if len(lost) > 4 else ""
                remarks.append(", ".join(lost[:4]) + more)
            remarks += [f"Flag: {flag}" for flag in standing.flags]
            score = "waits" if standing.waiting else f"{round(sum(standing.exercises), 2):g}"
            self.rows.append((result.student, "held" if result.held else score, "\n".join(remarks)))

    def show(self) -> None:
        from rich import box
        from rich.table import Column, Table

        student = Column("student", overflow="fold")
        score = Column(f"of {self.maximum:g}", justify="right", no_wrap=True)
        table = Table(
            student, score, Column("what to look at", overflow="fold"), box=box.SIMPLE_HEAD
        )
        for row in self.rows:
            table.add_row(*map(harmless, row), style="yellow" if row[1] == "held" else "")
        if self.rows:
            out.print(table)
        mean = f" (mean {sum(self.scores) / len(self.scores):.1f})" if self.scores else ""
        waiting = f", {self.waiting} waiting for a broken test" if self.waiting else ""
        say(f"{len(self.scores)} graded{mean}, {self.held} held{waiting}.", "bold")


def show_pairs(pairs: list["Pair"], as_json: bool = False) -> None:
    if as_json:
        for pair in pairs:
            print(json.dumps(vars(pair)))
        return
    from rich import box
    from rich.table import Column, Table

    from autograder.copying.pairs import STRONG

    students, why = Column("students", overflow="fold"), Column("why", overflow="fold")
    table = Table(students, Column("score", justify="right"), why, box=box.SIMPLE_HEAD)
    for pair in pairs:
        evidence = pair.evidence[:3]
        if len(pair.evidence) > 3:
            evidence.append(f"And {len(pair.evidence) - 3} more, which --json lists.")
        row = ", ".join(pair.students), f"{pair.score:.2f}", "\n".join(evidence)
        table.add_row(*map(harmless, row), style="" if pair.score >= STRONG else "dim")
    if pairs:
        out.print(table)
    strong = sum(pair.score >= STRONG for pair in pairs)
    say(f"{strong} pair(s) score {STRONG:g} or more. Lower scores often arise by chance.", "bold")
    say("Likeness is not proof of copying: read the work. No mark was changed.")
