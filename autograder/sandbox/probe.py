"""Find out how well this machine confines students' code, without any assignment."""

from autograder.limits import Limits

from .launcher import Sandbox
from .session import Code, Session
from .watchdog import Clock


def guards_in_force() -> list[str]:
    limits = Limits()
    with Sandbox({}, [], [], limits) as sandbox, Session(sandbox, {}, Clock(limits)) as session:
        session.run(Code("pass", None))
        return session.guards
