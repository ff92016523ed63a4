"""The `autograder` command. Each subcommand imports what it needs, so that --help is instant."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from enum import StrEnum
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from autograder import terminal
from autograder.errors import NEEDS_WSL, CourseError
from autograder.startup_time import start_quickly
from autograder.terminal import say
from autograder.words import counted

if TYPE_CHECKING:
    from autograder.course.settings import Course
    from autograder.grading.graders import Graders

app = typer.Typer(
    help="Release, grade and export the assignments of the course in the current folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
WITHOUT_A_SANDBOX = (
    "init",
    "add",
    "new",
    "sync",
    "export",
    "totals",
    "report",
    "similar",
    "backup",
)
Name = Annotated[str, typer.Argument(metavar="ASSIGNMENT", help="A folder in source/.")]
Names = Annotated[
    list[str] | None, typer.Argument(metavar="[ASSIGNMENT]...", help="By default, all of them.")
]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Run students' code even if it cannot be confined.")
]


class Target(StrEnum):
    csv = "csv"
    canvas = "canvas"
    moodle = "moodle"
    blackboard = "blackboard"
    brightspace = "brightspace"


class Charger(StrEnum):
    autograder = "autograder"
    lms = "lms"


@app.callback()
def _before_any_command(context: typer.Context) -> None:
    if sys.platform == "win32" and context.invoked_subcommand not in WITHOUT_A_SANDBOX:
        raise CourseError(NEEDS_WSL)


@app.command()
def demo(
    context: typer.Context, folder: Annotated[Path | None, typer.Argument(metavar="[DIR]")] = None
) -> None:
    """Make a course, and grade a synthetic class's term so far."""
    from autograder.authoring.demo import make_demo_course, play, unused_folder
    from autograder.authoring.demo_term import read_term
    from autograder.course.starter import starter_folder
    from autograder.grading.run import Options

    folder, term = folder or unused_folder(), read_term(starter_folder() / "demo")
    course = make_demo_course(folder, term)
    say(f"Made a course in {folder}, with a synthetic class.")
    with _graders(context, unconfined=True) as graders:  # the class is of our own making
        for homework in term:
            standings = play(course, homework, graders, Options(progress=terminal.with_progress))
            terminal.show_homework(homework.name, homework.due_in_days, standings)
    terminal.show_demo(folder, term[0].name)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    last: Annotated[
        Path | None,
        typer.Option(
            "--from", metavar="COURSE", help="Take last term's assignments, rubrics and rules."
        ),
    ] = None,
) -> None:
    """Make a course folder, with the assignments and their solutions."""
    if last:
        from autograder.authoring.next_term import make_next_term

        terminal.show_next_term(last, unknown=make_next_term(last, folder))
    else:
        from autograder.course.starter import make_course

        make_course(folder)
    say(f"Made a course in {folder}. It holds the answers, so keep it from students.")
    say(f"Next: cd {folder} && autograder release")


@app.command()
def add(lesson: Annotated[str, typer.Argument(metavar="LESSON", help="Such as digits.")]) -> None:
    """Copy one of our lessons into this course."""
    from autograder.authoring.add import add_lesson

    course = _course()
    add_lesson(course, lesson)
    say(f"Added {lesson}. Its answers are in solutions/, so keep that from students too.")
    if "exporter_class" not in course.config.Autograde:
        say("nbgrader's own commands can grade it only with `use_engine(c)` in the config.")
    say(f"Next: autograder release {lesson}")


@app.command()
def new(
    assignment: Name,
    exercise: Annotated[str | None, typer.Argument(metavar="[EXERCISE]")] = None,
) -> None:
    """Start an assignment, or add an exercise to one, that works and is ready to edit."""
    from autograder.authoring.new import new_exercise

    course = _course()
    declaration = os.path.relpath(new_exercise(course, assignment, exercise))
    notebook = os.path.relpath(course.notebooks(assignment)[-1])
    say(f"Declare the exercise in {declaration}, and write its prompt in {notebook}.")
    say(f"Next: autograder sync {assignment} && autograder release {assignment}")


@app.command()
def sync(
    assignments: Names = None,
    check: Annotated[bool, typer.Option("--check", help="Only exit 1 if any is stale.")] = False,
) -> None:
    """Write the answer cells, check cells and self-checks of declared exercises."""
    from autograder.authoring.sync import plan_sync
    from autograder.loading.problems import Problems

    course, problems, is_stale = _course(), Problems(), False
    for name in assignments or course.assignments:
        synced = plan_sync(course, name)
        problems += synced.problems
        if synced.problems:
            continue
        if not check:
            synced.write()
        terminal.show_sync(name, synced, written=not check)
        is_stale |= check and bool(synced.files)
    problems.refuse()
    raise typer.Exit(1 if is_stale else 0)


@app.command()
def release(assignments: Names = None) -> None:
    """Write the students' version to release/, with a notebook and a zip to hand out."""
    from autograder.authoring.release import sound_grader, write_release

    course, refusals = _course(), []
    for name in assignments or course.assignments:
        try:
            with sound_grader(course, name) as grader:
                released = write_release(course, grader)
            terminal.show_release(name, released)
        except CourseError as error:
            refusals.append(str(error))
    if refusals:
        raise CourseError("\n\n".join(refusals))


@app.command()
def audit(assignments: Names = None) -> None:
    """Check the checks: right answers pass, known mistakes are named, nothing leaks."""
    from autograder.grading.startup import open_grader

    course = _course()
    failed = False
    for name in assignments or course.assignments:
        with open_grader(course, name) as grader:
            from autograder.authoring import audit as auditing

            found = auditing.audit(course, grader)
        terminal.show_audit(name, found)
        failed |= bool(found.problems)
    raise typer.Exit(1 if failed else 0)


@app.command()
def grade(
    context: typer.Context,
    assignment: Name,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Notebooks, folders or LMS downloads. Default: submitted/."
        ),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON result a line.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Store nothing.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: one for each core.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")
    ] = None,
    times: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of students and hand-in times.")
    ] = None,
    without_times: Annotated[
        bool,
        typer.Option("--without-times", help="Let work that waits for a time count without one."),
    ] = False,
    unconfined: Unconfined = False,
) -> None:
    """Grade submissions. Exits 0 if all were graded, 1 if some need you, 2 if it could not run."""
    from autograder.grading.run import Options, grade_paths
    from autograder.records.unowned import unowned_files

    course = _course()
    options = Options(
        store=not dry_run,
        force=force,
        jobs=jobs,
        scheduler=scheduler,
        without_times=without_times,
        progress=terminal.with_progress,
    )
    # The course's own code may print, and our output may be JSON.
    with _graders(context, unconfined) as graders, redirect_stdout(sys.stderr):
        regraded = grade_paths(course, assignment, paths or [], times, graders, options)
    terminal.show_class(regraded, as_json, options.store)
    if not as_json:
        feedback = os.path.relpath(course.folder("feedback"))
        where = f"Feedback is in {feedback}/<student>/{assignment}/."
        say("Nothing was stored." if dry_run else where)
    lacks_score = any(each.result.held or each.waiting_exercises for each in regraded.standings)
    unowned = unowned_files(course, assignment)
    terminal.show_unowned(assignment, unowned, terminal.err)
    raise typer.Exit(1 if lacks_score or unowned else 0)


@app.command()
def whose(
    assignment: Name,
    key: Annotated[str | None, typer.Argument(metavar="[KEY]", help="From the list.")] = None,
    student: Annotated[str | None, typer.Argument(metavar="[STUDENT]")] = None,
    discard: Annotated[bool, typer.Option("--discard", help="It is no one's work.")] = False,
) -> None:
    """List the files that do not say whose they are, or give one to its student."""
    from autograder.grading.arrivals import give
    from autograder.grading.owners import Owners
    from autograder.records.facts import Records
    from autograder.records.unowned import Unowned, unowned_files

    course = _course()
    course.require_in_use(assignment)
    if key is None:
        waiting = unowned_files(course, assignment)
        terminal.show_unowned(assignment, waiting, terminal.out)
        if not waiting:
            say("No file waits for an owner.")
        return
    records, kept = Records(course, assignment), Unowned(course, assignment)
    if bool(student) == discard:
        raise CourseError("Give either the student's id or --discard.")
    with records.locked():
        file = kept.get(key)
        if file is None or file.state == "given":
            raise CourseError(f"No file waits under the key {key}.")
        if student:
            student = Owners.of(course, assignment).meant_by(student)
            give(records, key, student, "the command line")
            say(f"{file.name} is now the work of {student}. Next: autograder grade {assignment}")
        else:
            kept.set_state(file, "discarded")
            say(f"{file.name} is discarded.")


@app.command()
def report(assignment: Name) -> None:
    """Write the class report: what to reteach, and who needs a person."""
    from autograder.copies.update import update_copies
    from autograder.gradebook.backups import back_up
    from autograder.reports.class_report import write_report

    course = _course()
    standings = update_copies(course, assignment)
    back_up(course)
    say(f"Open {os.path.relpath(write_report(course, assignment, standings))}")


@app.command()
def backup(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Copy the whole course to a new folder. The desk and the service may keep running."""
    from autograder.records.course_backup import back_up_course

    back_up_course(_course(), folder)
    say(f"Copied the course to {folder}. It holds the answers and students' work.")


@app.command()
def similar(
    assignment: Name,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON pair a line.")] = False,
) -> None:
    """List the pairs of students whose work is most alike. It changes no mark."""
    from autograder.copying.pairs import similar_pairs

    with redirect_stdout(sys.stderr):
        pairs = similar_pairs(_course(), assignment)
    terminal.show_pairs(pairs, as_json)


@app.command()
def export(
    assignment: Name,
    to: Annotated[Target, typer.Option(help="The kind of file.")] = Target.csv,
    template: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The LMS's own export, to fill in.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The LMS's name for the assignment.")] = None,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="N", help="Its points in the LMS, in place of a template."),
    ] = None,
    late_penalty_by: Annotated[
        Charger | None, typer.Option(help="Who charges for lateness. It is kept for the course.")
    ] = None,
    lms_course: Annotated[
        str | None, typer.Option("--course", help="Only the students of this LMS course.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(help="Default: exports/<assignment>-<kind>.csv. Use - for stdout."),
    ] = None,
) -> None:
    """Write the marks as CSV, or as the file that an LMS imports."""
    from autograder.exports.answers import Answers
    from autograder.exports.exporting import export_marks
    from autograder.records.unowned import unowned_files

    course = _course()
    answers = Answers(out_of=out_of, late_penalty_by=late_penalty_by)
    exported = export_marks(course, assignment, to, template, column, None, lms_course, answers)
    terminal.show_left_out(exported, to)
    unowned = unowned_files(course, assignment)
    terminal.show_unowned(assignment, unowned, terminal.err)
    if str(output) == "-":
        sys.stdout.buffer.write(exported.file.content)
        raise typer.Exit(1 if exported.waiting or unowned else 0)
    output = output or course.folder("exports") / f"{assignment}-{to}{exported.file.suffix}"
    if template and output.resolve() == template.resolve():
        raise CourseError("That would overwrite the template. Choose another --output.")
    exported.write(output)
    terminal.show_export(exported, output)
    raise typer.Exit(1 if exported.waiting or unowned else 0)


@app.command()
def totals(
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Default: exports/totals.csv. Use - for stdout."),
    ] = None,
) -> None:
    """Write each student's marks and percent for the term as CSV. Exits 1 if some wait."""
    from autograder.course.files import write_whole
    from autograder.exports.totals import fresh_totals, totals_csv

    course = _course()
    found = fresh_totals(course, course.assignments_in_use)
    terminal.show_waiting_totals(found)
    if str(output) == "-":
        sys.stdout.buffer.write(totals_csv(found))
    else:
        output = output or course.folder("exports") / "totals.csv"
        write_whole(output, totals_csv(found))
        say(f"Wrote {os.path.relpath(output)}, with {counted(len(found), 'student')}.")
    raise typer.Exit(1 if any(total.waiting for total in found) else 0)


@app.command()
def gradescope(assignment: Name) -> None:
    """Write the zip to upload as a Gradescope autograder."""
    from autograder.course.files import write_whole
    from autograder.grading.startup import open_grader

    course = _course()
    with open_grader(course, assignment) as grader:
        from autograder.exports.gradescope.bundle import gradescope_zip

        path = course.folder("exports") / f"{assignment}-gradescope.zip"
        write_whole(path, gradescope_zip(course, assignment))
    say(f"Upload {os.path.relpath(path)}, and set its points to {grader.assignment.max_score:g}.")
    say("It holds the answers, so keep it from students.")


@app.command()
def desk(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8401,
    unconfined: Unconfined = False,
) -> None:
    """Open the instructor's pages: the class, marking, regrades and grade files."""
    from autograder.course.settings import CONFIG, Course
    from autograder.desk.local import local_desk
    from autograder.web.app import wait_for_signal

    folder = Path.cwd()
    if not (folder / CONFIG).exists() and not (folder / "source").exists():
        say("This folder is no course, so the desk opens on the demo course.")
        if not (folder := folder / "demo-course").exists():
            demo(context, folder)
    with local_desk(Course.at(folder), port, unconfined) as address:
        say(f"Open {address}")
        say("Anyone with that address can change marks. Press Ctrl+C to stop.")
        wait_for_signal()


@app.command()
def serve(
    demo: Annotated[bool, typer.Option("--demo", help="Try it with a local stand-in LMS.")] = False,
    port: Annotated[
        int | None, typer.Option(min=1, max=65534, help="With --demo, it takes the next one too.")
    ] = None,
    invite: Annotated[
        bool, typer.Option("--invite", help="Only print a link with which an LMS registers.")
    ] = False,
) -> None:
    """Run the LTI 1.3 service, which grades uploads inside the LMS."""
    if not find_spec("pylti1p3"):
        raise CourseError("The service needs its extra. Install this package as '.[lti]'.")
    from autograder.lti.service import Service, invitation_to
    from autograder.lti.settings import Settings
    from autograder.web.app import wait_for_signal

    if demo:
        from autograder.lti.demo.school import demo_service

        with demo_service(Path.cwd(), port) as (url, samples):
            say(f"Open {url} in a browser. Synthetic notebooks to hand in are in {samples}")
            say("This is a copy of the course, and nothing is kept. Press Ctrl+C to stop.")
            wait_for_signal()
        return
    course = _course()
    settings = Settings.of(course, port)
    if invite:
        print(invitation_to(course, settings))
        return
    with Service(course, settings) as service:
        service.start()
        print(service.instructions(), flush=True)  # unwrapped, so that its links can be copied
        say(f"Listening on {settings.host}:{settings.port}. Press Ctrl+C to stop.", "bold")
        wait_for_signal()


def _course() -> "Course":
    from autograder.course.settings import Course

    return Course.at(Path.cwd())


def _graders(context: typer.Context, unconfined: bool) -> AbstractContextManager["Graders"]:
    """Return the graders that `main` was given, or else new ones that close after the command."""
    from autograder.grading.graders import Graders

    return nullcontext(context.obj) if context.obj else Graders(unconfined=unconfined)


def main(graders: "Graders | None" = None) -> None:
    start_quickly()
    terminal.set_up()
    try:
        app(obj=graders)
    except (CourseError, OSError) as error:
        say(f"Error: {error}", "red", terminal.err)
        sys.exit(2)
    except Exception:
        terminal.log.exception(
            "The autograder itself has failed. Results stored before this are kept."
        )
        sys.exit(2)  # Python's own status of 1 would read as "some were held"
