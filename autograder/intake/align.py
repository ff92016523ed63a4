"""Puts a student's cells back in the handout's order, whatever was copied, split, moved or lost."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise, takewhile

from autograder.notebook.handout import Handout, Role, Slot
from autograder.notebook.key_cells import generator_seen, naming_generator, term_seen
from autograder.notebook.statements import answered_by, bound_by, read_by, statements

from .additions import added_code
from .notebooks import Cell, Notebook

MOST_PIECES = 6
QUESTION = re.compile(
    r"# @title .*\n(?:# .*\n)*(?:import \w+_numbers\n)?from autograder.* import show_question\n"
    r'\nshow_question\(\[\n(?: +".*",\n)*\][\w, ="]*\)'
)
HIDDEN = re.compile(r"^[ \t#]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS", re.MULTILINE | re.DOTALL)
MOST_REPARSED = 500_000  # characters, since each try at a join parses the pieces again
HISTORY = {"In", "Out", "_", "_i", "_ih", "_oh"}  # IPython's names for earlier cells


@dataclass(frozen=True)
class Step:
    """A step is a cell of the clean notebook. One without a slot was added by the student."""

    slot: Slot | None
    kind: str
    text: str
    own: bool  # written by the student
    pictures: tuple[str, ...] = ()  # that the student pasted into it, as data URLs

    @property
    def is_added(self) -> bool:
        """Tell whether the student wrote it in a cell of their own, or in an unlocked one."""
        slot = self.slot
        return self.own and (slot is None or (slot.role == Role.FREE and not slot.is_key))


@dataclass(frozen=True)
class Aligned:
    handout: Handout
    steps: list[Step]
    repairs: list[str]
    term: str | None = None  # of the own numbers that the student saw
    generator: str | None = None  # the digest of the one that drew them, if it is known
    key: str | None = None  # to hold the notebook to, whatever its cells set

    def own_text(self, slot: Slot) -> str:
        return "\n\n".join(step.text for step in self.steps if step.slot is slot and step.own)

    @property
    def unanswered(self) -> int:
        """Count the names and written answers that the handout asks for, and that are missing."""
        own = [step for step in self.steps if step.own]
        names = {name for step in own if step.kind == "code" for name in answered_by(step.text)}
        filled = {step.slot for step in own}
        missing = 0
        for slot in self.handout.slots:
            if slot.role not in (Role.ANSWER, Role.WRITTEN):
                continue
            if slot.names:
                missing += len(slot.names - names)
            elif slot not in filled:
                missing += 1
        return missing

    @property
    def is_blank(self) -> bool:
        return not any(step.own and not (step.slot and step.slot.is_key) for step in self.steps)


@lru_cache(maxsize=2000)  # the handout's own cells are read again for each student
def lines_of(text: str) -> tuple[str, ...]:
    return tuple(line.strip() for line in text.splitlines() if line.strip())


def align(notebook: Notebook, handout: Handout) -> Aligned:
    texts = [cell.text for cell in notebook.cells]
    # A line that names another generator is no edit of the student's.
    cells = [replace(c, text=naming_generator(c.text, handout.generator)) for c in notebook.cells]
    aligned = _Aligner(replace(notebook, cells=cells), handout).aligned()
    return replace(
        aligned, term=term_seen(texts, handout), generator=generator_seen(texts, handout)
    )


class _Aligner:
    def __init__(self, notebook: Notebook, handout: Handout) -> None:
        self.handout = handout
        self.repairs: list[str] = []
        self.by_grade_id = {slot.grade_id: slot for slot in handout.slots if slot.grade_id}
        self.by_id = {slot.cell["id"]: slot for slot in handout.slots if "id" in slot.cell}
        self.by_lines = defaultdict(list)
        for slot in handout.slots:
            self.by_lines[lines_of(slot.text)].append(slot)
        self.position = {slot: place for place, slot in enumerate(handout.slots)}
        self.prose = {
            line
            for slot in handout.slots
            if slot.role == Role.PROSE
            for line in lines_of(slot.text)
        }
        self.answer_names = {name for slot in handout.slots for name in slot.names}
        cells = self._without_older_cells([cell for cell in notebook.cells if self._matters(cell)])
        self.pieces: dict[Slot, list[Cell]] = defaultdict(list)
        # The student's own cells, by the slot that they follow.
        self.added: dict[Slot | None, list[Cell]] = defaultdict(list)
        # The further cells that were read as part of a written answer.
        self.joined: dict[Slot | None, list[Cell]] = {}
        self._place(_rejoin(cells))

    def aligned(self) -> Aligned:
        # In a notebook that lacks the handout's opening cells, those come before the student's.
        if lost := list(takewhile(self._is_lost_opening, self.handout.slots)):
            self.added[lost[-1]][:0] = self.added.pop(None, [])
        steps = [_added_step(cell) for cell in self.added[None]]
        for slot, following in pairwise([*self.handout.slots, None]):
            assert slot
            if following and following.role == Role.WRITTEN and slot.role == Role.PROSE:
                # What the student wrote into or just under a question is an answer to it.
                self.added[following][:0] = self._additions(slot) + self.added.pop(slot, [])
                self.pieces.pop(slot, None)
            for step in self._steps(slot, steps):
                if step.slot and slot.is_skipped and step.kind == "code":
                    step = replace(step, kind="skipped")
                steps.append(step)
            steps += [_added_step(cell) for cell in self.added[slot]]
        steps = self._with_joined_cells(steps)
        return Aligned(self.handout, steps, list(dict.fromkeys(self.repairs)))

    def _matters(self, cell: Cell) -> bool:
        """Tell whether a cell has text, or is a wholly hidden test.

        A wholly hidden test is handed out empty, but shows which added cells come after it.
        """
        slot = self.by_grade_id.get(cell.grade_id or "") or self.by_id.get(cell.id or "")
        is_hidden_test = slot is not None and slot.role == Role.CHECK and not slot.text.strip()
        return is_hidden_test or bool(cell.text.strip())

    def _with_joined_cells(self, steps: list[Step]) -> list[Step]:
        """Keep cells that were joined to one answer as added cells too, while another is blank.

        They may have been meant for the blank one, whose marker must then see them.
        """
        by_hand = (slot for slot in self.handout.slots if slot.marked_by_hand)
        asked = {slot for slot in by_hand if slot.role in (Role.ANSWER, Role.WRITTEN)}
        if asked <= {step.slot for step in steps if step.own}:
            return steps
        kept = []
        for step in steps:
            kept += [step, *map(_added_step, self.joined.get(step.slot, []))]
        return kept

    def _keep_lost_tests_below_their_answers(self) -> None:
        """Move a student's scratch cells below a deleted test that reads the cell above it."""
        for above, test in pairwise(self.handout.slots):
            if test.role == Role.CHECK and not self.pieces[test]:
                reads = read_by(test.model)
                defined = {name for cell in self.added[above] for name in bound_by(cell.text)}
                if reads & HISTORY and not reads & defined:
                    self.added[test], self.added[above] = self.added[above] + self.added[test], []

    def _is_lost_opening(self, slot: Slot) -> bool:
        return slot.role in (Role.PROSE, Role.PROVIDED) and not self.pieces[slot]

    def _without_older_cells(self, cells: list[Cell]) -> list[Cell]:
        """Drop the locked cells of an older release, unless one holds an answer's only copy."""
        older = [cell for cell in cells if cell.grade_id and cell.grade_id not in self.by_grade_id]
        locked = [cell for cell in older if cell.was_given]
        if locked:
            own = (cell for cell in cells if cell.kind == "code" and not cell.was_given)
            missing = self.answer_names - {name for c in own for name in answered_by(c.text)}
            locked = [c for c in locked if c.kind != "code" or not answered_by(c.text) & missing]
        ignored = set(map(id, locked))
        for cell in older:
            fate = "was ignored" if id(cell) in ignored else "earns no marks of its own"
            self.repairs.append(f"Cell `{cell.grade_id:.60}` is not in this release, and {fate}.")
        return [cell for cell in cells if id(cell) not in ignored]

    def _place(self, cells: list[Cell]) -> None:
        slots: list[Slot | None] = []
        last = -1
        for cell in cells:
            slot = self.by_grade_id.get(cell.grade_id or "") or self.by_id.get(cell.id or "")
            if not slot and (alike := self.by_lines.get(lines_of(cell.text))):
                slot = next((s for s in alike if self.position[s] > last), alike[-1])
            if slot:
                last = self.position[slot]
            slots.append(slot)
        self._find_answers(cells, slots)
        if not any(cell.grade_id for cell in cells) and self.by_grade_id:
            self.repairs.append("The cells had lost their labels, and were matched by content.")
        order = [slot for slot in dict.fromkeys(slots) if slot]
        in_order = sorted(order, key=self._place_of)
        if order != in_order:
            self.repairs.append("Cells were put back in the order of the handout.")
        blocks = SequenceMatcher(None, order, in_order, autojunk=False).get_matching_blocks()
        self._share_out(cells, slots, {s for at, _, size in blocks for s in order[at : at + size]})
        self._keep_lost_tests_below_their_answers()
        self.in_code = {
            name
            for cell, slot in zip(cells, slots, strict=True)
            if cell.kind == "code" and not _is_untouched(cell, slot)
            for name in answered_by(cell.text)
        }

    def _share_out(self, cells: list[Cell], slots: list[Slot | None], unmoved: set[Slot]) -> None:
        """Put each cell in `pieces` under its slot, or in `added` after a slot.

        Code that the student added is never moved above a cell that it followed in their notebook,
        because running it earlier could change that cell's result.
        """
        previous = reached = None
        begun: set[Slot] = set()  # answers that the student has written in
        left: set[Slot | None] = set()  # begun answers that another slot's cell has followed
        for cell, slot in zip(cells, slots, strict=True):
            is_own_code = cell.kind == "code" and not _is_untouched(cell, slot)
            if slot is not previous and slot and previous in begun:
                left.add(previous)
            if slot and slot in left and is_own_code:
                self.repairs.append(f"A further `{slot.grade_id}` cell was run as a new cell.")
                self.added[max(previous, reached, slot, key=self._place_of)].append(cell)
            elif slot:
                if slot in unmoved and not self.pieces[slot]:
                    reached = slot
                if slot.role == Role.ANSWER and is_own_code:
                    begun.add(slot)
                self.pieces[slot].append(cell)
                previous = slot
            elif is_own_code:
                self.added[max(previous, reached, key=self._place_of)].append(cell)
            elif not self.prose.issuperset(lines_of(cell.text)):
                self.added[previous].append(cell)

    def _place_of(self, slot: Slot | None) -> int:
        return self.position[slot] if slot else -1

    def _find_answers(self, cells: list[Cell], slots: list[Slot | None]) -> None:
        """Give an unlabelled cell to the missing answer cell whose names it defines."""
        missing = [s for s in self.handout.slots if s.role == Role.ANSWER and s not in slots]
        before = None
        for place, cell in enumerate(cells):
            if missing and slots[place] is None:
                is_code = cell.kind == "code"
                names = bound_by(cell.text)
                if is_code:
                    names |= answered_by(cell.text)
                # A helper variable that shares an answer's name is no answer, so count them all.
                best = max(missing, key=lambda slot: len(slot.names & names))
                is_next = self.position[best] == self._place_of(before) + 1
                if best.names & names and (is_next or not is_code):
                    slots[place] = best
            before = slots[place] or before

    def _steps(self, slot: Slot, earlier: list[Step]) -> list[Step]:
        original = Step(slot, slot.cell["cell_type"], slot.text, own=False)
        pieces = self.pieces[slot]
        if slot.role == Role.ANSWER:
            return self._answer_steps(original, earlier)
        if slot.role == Role.WRITTEN:
            return self._written_steps(original)
        if slot.role == Role.FREE:
            return [
                Step(slot, _kind(c, "code"), c.text, not _is_untouched(c, slot)) for c in pieces
            ]
        if QUESTION.fullmatch(slot.text):  # another release's wording is no edit of the student's
            pieces[:] = [replace(c, text=QUESTION.sub(lambda _: slot.text, c.text)) for c in pieces]
        edits = [_added_step(cell) for cell in self._additions(slot)]
        found = [(cell.kind, lines_of(cell.text)) for cell in pieces if cell.text.strip()]
        # A wholly hidden test is handed out empty, and an editor may drop an empty cell.
        given = [("code", lines_of(slot.text))] if slot.text.strip() else []
        if slot.role != Role.PROSE and found != given:
            self.repairs.append(f"The provided cell `{slot.grade_id}` was restored.")
        return [original, *edits]

    def _additions(self, slot: Slot) -> list[Cell]:
        """Keep only what is the student's own in each copy of a locked cell."""
        # Someone may hand in the source itself, whose hidden tests are not their own code either.
        whole = slot.model if slot.role == Role.CHECK else slot.text
        given = {*lines_of(slot.text), *lines_of(whole)}
        edited = [cell for cell in self.pieces[slot] if not given.issuperset(lines_of(cell.text))]
        own = [
            added_code(HIDDEN.sub("", cell.text), whole, self.answer_names)
            if cell.kind == "code"
            else _without_lines(given, cell.text)
            for cell in edited
        ]
        return [replace(c, text=text) for c, text in zip(edited, own, strict=True) if text.strip()]

    def _answer_steps(self, stub: Step, earlier: list[Step]) -> list[Step]:
        slot = stub.slot
        assert slot
        pieces = [cell for cell in self.pieces[slot] if not _is_untouched(cell, slot)]
        if len(pieces) > 1:
            self.repairs.append(f"`{slot.grade_id}` was in {len(pieces)} cells; each was run.")
        answered = {n for s in earlier if s.own and s.kind == "code" for n in answered_by(s.text)}
        steps = []
        for cell in pieces:
            names = answered_by(cell.text) & slot.names
            is_note = statements(cell.text) is None and slot.names <= self.in_code
            if cell.kind != "code" and (is_note or names & self.in_code):
                steps.append(_added_step(cell))  # an attempt that the student set aside
                continue
            if cell.kind != "code":
                self.repairs.append(f"`{slot.grade_id}` was in a text cell, and was run as code.")
            steps.append(Step(slot, "code", _without_stubs(cell.text, slot, answered), own=True))
            answered |= names
        if any(step.slot for step in steps):
            return steps
        if slot.names & answered:
            stub = replace(stub, kind="skipped")  # it would undo an answer given above it
        return [stub, *steps]

    def _written_steps(self, stub: Step) -> list[Step]:
        slot = stub.slot
        assert slot
        added = [c for c in self.added[slot] if c.kind != "code" or not statements(c.text)]
        self.added[slot] = [c for c in self.added[slot] if c.kind == "code" and statements(c.text)]
        if added:
            self.repairs.append(f"Text in new cells was taken as the answer to `{slot.grade_id}`.")
        given = set(lines_of(slot.text))
        cells = [c for c in self.pieces[slot] + added if not given.issuperset(lines_of(c.text))]
        self.joined[slot] = [cell for cell in cells if cell not in self.pieces[slot][:1]]
        text = "\n\n".join(dict.fromkeys(cell.text for cell in cells))
        return [Step(slot, "markdown", text, True, _pictures(*cells)) if text else stub]


def _added_step(cell: Cell) -> Step:
    return Step(None, _kind(cell, cell.kind), cell.text, True, _pictures(cell))


def _kind(cell: Cell, kind: str) -> str:
    return "skipped" if kind == "code" and cell.is_skipped else kind


def _pictures(*cells: Cell) -> tuple[str, ...]:
    shown = (url for cell in cells for sign, url in cell.pictures if sign in cell.text)
    return tuple(dict.fromkeys(shown))


def _is_untouched(cell: Cell, slot: Slot | None) -> bool:
    return slot is not None and lines_of(cell.text) == lines_of(slot.text)


def _without_lines(given: set[str], text: str) -> str:
    return "\n".join(line for line in text.splitlines() if line.strip() not in given).strip()


def _without_stubs(text: str, slot: Slot, answered_above: set[str]) -> str:
    """Blank out what is left of the stub, where it would undo an answer given above it."""
    lines, given = text.split("\n"), {"", *lines_of(slot.text)}
    answered = answered_above & slot.names
    for statement in statements(text) or ():
        if not statement.is_blank:
            answered |= statement.binds & slot.names
        elif statement.binds <= answered:
            spelled = {lines[number].strip() for number in statement.lines}
            # An older release's stub may have had another docstring.
            if spelled <= given or "raise NotImplementedError()" in spelled:
                for number in statement.lines:
                    lines[number] = ""
    return "\n".join(lines)


def _rejoin(cells: list[Cell]) -> list[Cell]:
    """Join the pieces of a cell that was split in the middle of a statement."""
    joined, place = [], 0
    room = min(MOST_PIECES * sum(len(cell.text) for cell in cells), MOST_REPARSED)
    while place < len(cells):
        whole = so_far = cells[place]
        count = 1
        for tried, cell in enumerate(cells[place + 1 : place + MOST_PIECES], start=2):
            if room < 0 or not _may_continue(so_far, cell):
                break
            labelled = cell if cell.grade_id and not so_far.grade_id else so_far
            so_far = replace(labelled, text=f"{so_far.text}\n{cell.text}")
            room -= len(so_far.text)
            if statements(so_far.text) is not None:
                whole, count = so_far, tried
        joined.append(whole)
        place += count
    return joined


def _may_continue(first: Cell, second: Cell) -> bool:
    if not (first.text.strip() and second.text.strip()):
        return False
    if first.kind != second.kind or len({first.grade_id, second.grade_id} - {None}) > 1:
        return False
    if first.kind != "code" and not (first.grade_id and second.grade_id):
        return False
    is_indented = second.text.lstrip("\n")[0] in " \t"
    return is_indented or statements(first.text) is None or statements(second.text) is None
