from fractions import Fraction
from functools import partial

import numpy as np
import pytest

from autograder.judge.corrections import serving
from autograder.limits import Limits
from autograder.sandbox.session import Code, Corrections
from tests.sandbox.support import session_in, value


class Model:
    __module__ = "solutions.sums"
    mean_, _recipe = 2, "secret"

    def predict(self, number):
        return number + 1


REFERENCES = {"fit": Model, "total": lambda n: sum(range(n)), "hoard": lambda n: len(bytes(n))}
REFERENCES |= {"count": lambda: (n for n in [1]), "third": lambda: Fraction(1, 3)}


def corrected(sandbox, memory_mb=1024, **limits):
    connect = partial(serving, REFERENCES, Limits(memory_mb=memory_mb))
    return session_in(sandbox, corrections=Corrections(list(REFERENCES), connect), **limits)


def test_a_corrected_model_of_the_authors_own_can_be_used_but_not_looked_into(guarded):
    with corrected(guarded) as session:
        assert value(session, "fit().predict(1), fit().mean_") == (2, 2)
        for made, name in [("fit()", "_recipe"), ("fit()", "__class__"), ("count()", "gi_frame")]:
            ran = session.run(Code(f"m = {made}; m._ask('attribute', m._number, '{name}')"))
            assert "does not offer" in str(ran.errors[0])


def test_a_librarys_object_arrives_whole_so_that_none_of_its_methods_runs_in_the_judge(guarded):
    with corrected(guarded) as session:
        assert value(session, "type(third()).__name__, third().denominator") == ("Fraction", 3)


def test_in_own_form_it_packs_its_result_as_the_students_version_does(guarded):
    connect = partial(serving, {"split": lambda n: (np.arange(n), n)}, Limits())
    own = "import collections\nParts = collections.namedtuple('Parts', 'rows count')\n"
    own += "def split(size=3):\n    return Parts([9], 9)"
    with session_in(guarded, corrections=Corrections(["split"], connect, True)) as session:
        session.run(Code(own))
        assert value(session, "split().rows + [7], split(size=2).count") == ([0, 1, 2, 7], 2)


@pytest.mark.parametrize(("own", "use"), [("return [0]", "len"), ("yield 0", "next")])
def test_in_own_form_a_generator_is_a_list_or_not_as_the_students_is(guarded, own, use):
    connect = partial(serving, REFERENCES, Limits())
    with session_in(guarded, corrections=Corrections(["count"], connect, True)) as session:
        session.run(Code(f"def count():\n    {own}"))
        assert value(session, f"{use}(count())") == 1


def test_a_generator_in_another_process_can_be_made_a_list(guarded):
    with corrected(guarded) as session:
        session.run(Code("own = (n for n in list(count()))"))
        assert session.step(lambda: list(session.get("own"))) == [1]


def test_it_can_be_called_from_threads(guarded):
    source = "from concurrent.futures import *\nlist(ThreadPoolExecutor(4).map(total, range(200)))"
    with corrected(guarded) as session:
        assert value(session, source) == [sum(range(n)) for n in range(200)]


def test_its_time_is_limited(guarded):
    with corrected(guarded, exercise_seconds=0.2) as session:
        assert session.run(Code("total(10**9)")).errors[0].timeout
        assert value(session, "total(4)") == 6


@pytest.mark.parametrize(("memory_mb", "errors"), [(64, ["MemoryError"]), (1024, [])])
def test_its_memory_is_limited(guarded, memory_mb, errors):
    with corrected(guarded, memory_mb) as session:
        assert [error.kind for error in session.run(Code("hoard(400_000_000)")).errors] == errors
