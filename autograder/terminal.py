"""What the commands print. Students' text is shown as text, never as markup or control codes."""

import io
import json
import logging
import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from rich.console import Console

from autograder.result import Outcome
from autograder.rules.notices import Notice, Wait
from autograder.words import counted

if TYPE_CHECKING:
    from autograder.authoring.audit import Audit
    from autograder.authoring.release import Released
    from autograder.authoring.sync import Synced
    from autograder.copying.pairs import Pair
    from autograder.exports.exporting import Exported
    from autograder.grading.run import Regraded
    from autograder.records.unowned import UnownedFile
    from autograder.rules.changes import Change
    from autograder.rules.standing import Standing
    from autograder.rules.totals import Total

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


def with_progress(items: Iterable[T], total: int) -> Iterator[T]:
    if not err.is_terminal:
        say(f"Submissions to judge: {total}", console=err)
        yield from items
        return
    from rich.progress import MofNCompleteColumn, Progress

    # No refresh thread, since jobs are forked meanwhile; no redirection, since stdout may be JSON.
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=err, transient=True, auto_refresh=False, redirect_stdout=out.is_terminal
    ) as progress:
        bar = progress.add_task("Submissions", total=total)
        progress.refresh()
        for item in items:
            progress.update(bar, advance=1, refresh=True)
            yield item


def show_homework(name: str, due_in_days: int, standings: list["Standing"]) -> None:
    due = f"is due in {due_in_days} days" if due_in_days > 0 else f"was due {-due_in_days} days ago"
    say(f"\n{name} {due}.", "bold")
    _show_table(standings)


def show_demo(folder: Path, name: str) -> None:
    say(f"\nA student's feedback   {folder}/feedback/synthetic-02/{name}/{name}.html")
    say(f"What students get      {folder}/release/{name}.ipynb")
    say(f"The class report       {folder}/reports/{name}.html")
    say("\nThe desk has the whole term: answers to mark, late work, and a pair that is too alike.")
    say(f"Next: cd {shlex.quote(str(folder))} && autograder desk", "bold")


def show_next_term(last: Path, unknown: list[str]) -> None:
    say(f"Took the assignments, rubrics and rules of {last}, without its students or dates.")
    if unknown:
        say(f"Left behind: {'; '.join(unknown)}. Copy any that an assignment reads.", "yellow")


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


def show_left_out(exported: "Exported", to: str) -> None:
    for note in exported.notes:
        say(note, console=err)
    by_reason = defaultdict(list)
    for who, why in exported.left_out:
        by_reason[why].append(who)
    opening = "No total for" if to == "csv" else "Left out"
    for why, names in by_reason.items():
        say(f"{opening} {'; '.join(names)}: {why}", "yellow", err)


def show_waiting_totals(totals: "list[Total]") -> None:
    from autograder.reports.wording import in_words

    by_reason = defaultdict(list)
    for total in totals:
        for entry in total.waiting:
            by_reason[entry.assignment, in_words(entry.waits[0])].append(total.student)
    for (assignment, why), names in by_reason.items():
        say(f"No percent for {'; '.join(names)}, because of {assignment}: {why}", "yellow", err)


def show_export(exported: "Exported", output: Path) -> None:
    if exported.students:
        say(f"Wrote {os.path.relpath(output)}, with {counted(exported.students, 'student')}.")
    for place in {name.partition("/")[0] for name in exported.feedback}:
        say(f"The feedback is in {os.path.relpath(output.parent / place)}")
    if exported.file.advice:
        say(exported.file.advice)


def show_audit(assignment: str, found: "Audit") -> None:
    for problem in found.problems:
        say(f"✗ {problem}", "red")
    for warning in found.warnings:
        say(f"! {warning}", "yellow")
    verdict = counted(len(found.problems), "problem") if found.problems else "passed"
    say(f"{assignment}: {verdict}", "bold")
    say(
        f"  Tried the source, a blank, junk answers, {found.mistakes} known mistakes, "
        f"{found.alternatives} other right answers, {found.chains} chains of them and "
        f"{found.mutants} mutants "
        f"({found.equivalent_mutants} declared equivalent), and searched for leaks."
    )
    if found.keys:
        say(f"  Tried the own numbers of {found.keys} keys.")


def show_class(regraded: "Regraded", as_json: bool, stored: bool) -> None:
    from autograder.reports.result_record import result_record

    if as_json:
        for standing in regraded.standings:
            print(json.dumps(result_record(standing)))
    else:
        _show_table(regraded.standings)
    console = err if as_json else out
    _show_changes(regraded.changes, stored, console)
    if untimed := [each.student for each in regraded.standings if each.waits_for(Wait.NO_TIME)]:
        say(
            f"{counted(len(untimed), 'total')} must wait for a hand-in time: "
            f"{_first_few(untimed)}. Give the times with --times FILE. Or add --without-times: "
            "that work then counts as on time, or as one day late if the LMS calls it late.",
            "yellow",
            console,
        )


def show_unowned(assignment: str, files: list["UnownedFile"], console: Console) -> None:
    if not files:
        return
    say(f"Kept {counted(len(files), 'file')} whose owner you must name:", "yellow", console)
    for file in files:
        inside = f" Inside: {file.hint}" if file.hint else ""
        say(f"  {file.key}  {file.name}: {file.why}{inside}", console=console)
    command = f"autograder whose {assignment} KEY"
    say(f"For each, run `{command} STUDENT` or `{command} --discard`.", "yellow", console)


def _first_few(names: list[str], most: int = 10) -> str:
    more = f"; and {len(names) - most} more" if len(names) > most else ""
    return "; ".join(names[:most]) + more


def _show_changes(changes: list["Change"], stored: bool, console: Console) -> None:
    from autograder.rules.changes import changed_maximum

    def mark(score: float | None) -> str:
        return "none" if score is None else f"{round(score, 2) + 0:g}"  # + 0 turns -0.0 into 0.0

    if maxima := changed_maximum(changes):
        went = "went" if stored else "would go"
        say(f"The maximum {went} from {maxima[0]:g} to {maxima[1]:g}.", "bold", console)
    for change in sorted(changes, key=lambda change: change.rise):
        if change.rise < 0:
            word = "fell" if stored else "would fall"
        elif change.rise > 0:
            word = "rose" if stored else "would rise"
        else:
            word = "changed" if stored else "would change"
        where = ", ".join(f"{e.id} {mark(e.before)} → {mark(e.after)}" for e in change.exercises)
        before, after = mark(change.before), mark(change.after)
        if percents := change.percents:
            before, after = f"{before} ({percents[0]:g}%)", f"{after} ({percents[1]:g}%)"
        moved = f"{change.student} {word} from {before} to {after}"
        style = "yellow" if change.rise < 0 else ""
        say(f"{moved}: {where}" if where else moved, style, console)


def _show_table(standings: list["Standing"]) -> None:
    """Print the checked exercises' scores. In a large class, list only those who need a person."""
    from rich import box
    from rich.table import Column, Table

    maximum = max((standing.result.max_score for standing in standings), default=0)
    student = Column("student", overflow="fold")
    score = Column(f"of {maximum:g}", justify="right", no_wrap=True)
    table = Table(student, score, Column("what to look at", overflow="fold"), box=box.SIMPLE_HEAD)
    for standing in standings:
        needs_a_look = standing.result.held or standing.flags or _for_a_marker(standing)
        if len(standings) <= MOST_ROWS or needs_a_look:
            row = map(harmless, _row(standing))
            table.add_row(*row, style="yellow" if standing.result.held else "")
    if table.rows:
        out.print(table)
    held = sum(standing.result.held for standing in standings)
    broken = sum(standing.waits_for(Wait.BROKEN_TEST) for standing in standings)
    scores = [sum(s.exercises) for s in standings if not (s.result.held or s.waiting_exercises)]
    mean = f" (mean {sum(scores) / len(scores):.1f})" if scores else ""
    waiting = f", {broken} waiting for a broken test" if broken else ""
    if others := len(standings) - len(scores) - held - broken:
        waiting += f", {others} waiting for you to mark an exercise"
    say(f"{len(scores)} graded{mean}, {held} held{waiting}.", "bold")


def _for_a_marker(standing: "Standing") -> list[Notice]:
    """Return the waits of exercises that only a person can mark."""
    from autograder.rules.standing import EXERCISE_WAITS

    kinds = set(EXERCISE_WAITS.values()) - {Wait.BROKEN_TEST}
    return [wait for wait in standing.waits if wait.kind in kinds]


def _row(standing: "Standing") -> tuple[str, str, str]:
    from autograder.reports.wording import in_words

    result = standing.result
    remarks = [result.reason] if result.reason else []
    if lost := [e.id for e in result.exercises if standing.outcome_of(e) != Outcome.RIGHT]:
        more = f" and {len(lost) - 4} more" if len(lost) > 4 else ""
        remarks.append(", ".join(lost[:4]) + more)
    if standing.lateness_is_unknown and not standing.waits_for(Wait.NO_TIME):
        remarks.append(in_words(standing.waits[0]))
    remarks += map(in_words, _for_a_marker(standing))
    remarks += [f"Flag: {in_words(flag)}" for flag in standing.flags]
    score = "waits" if standing.waiting_exercises else f"{round(sum(standing.exercises), 2):g}"
    return standing.student, "held" if result.held else score, "\n".join(remarks)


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
        row = "; ".join(pair.students), f"{pair.score:.2f}", "\n".join(evidence)
        table.add_row(*map(harmless, row), style="" if pair.score >= STRONG else "dim")
    if pairs:
        out.print(table)
    strong = sum(pair.score >= STRONG for pair in pairs)
    found = f"{counted(strong, 'pair')} scored {STRONG:g} or more."
    say(f"{found} Lower scores often arise by chance.", "bold")
    say("Likeness is not proof of copying: read the work. No mark was changed.")
