"""Work out what share of the marks a partly right answer keeps."""

from collections.abc import Collection, Mapping, Sequence, Set

from .known import Case
from .parts import Progress

FOR_EDGES = 0.5  # the share of a group's marks that its edge cases divide between them
ORDINARY = "ordinary inputs"


def group_weights(name: str, cases: Sequence[Case], given: Mapping[str, float]) -> dict[str, float]:
    named = [case.group for case in cases]
    if any(named) and not all(named):
        raise ValueError(f"some cases of {name} are in a group, so each of them needs one")
    for group, weight in given.items():
        if group not in named or not weight > 0:
            raise ValueError(f"the group {group!r} of {name} needs a case, and a weight above zero")
    ordinary = {case.group for case in cases if not (case.edge_case or case.is_example)}
    if any(case.edge_case and case.group not in ordinary for case in cases):
        raise ValueError(f"{name} needs an ordinary hidden case beside its edge cases")
    return {group: given.get(group, 1) for group in named}


def share_of_cases(
    weights: Mapping[str, float], cases: Sequence[Case], failed: Collection[Case]
) -> tuple[float, Progress]:
    """Add up what each group earns.

    A group earns nothing unless all of its ordinary cases pass, since wrong code often passes an
    edge case by luck.
    """
    earned, right, not_yet = 0.0, [], []
    for group, weight in weights.items():
        edges = {case.edge_case for case in cases if case.group == group and case.edge_case}
        missed = dict.fromkeys(case.edge_case for case in failed if case.group == group)
        if not missed:
            earned += weight
            right.append(group)
        elif "" in missed:
            not_yet.append(group)
        else:
            earned += weight * (1 - FOR_EDGES * len(missed) / len(edges))
            right.append(f"{group} on {ORDINARY}" if group else ORDINARY)
            not_yet += missed
    return earned / sum(weights.values()), Progress(tuple(right), tuple(dict.fromkeys(not_yet)))


def share_of_picks(picked: Set[str], right: Set[str], options: Collection[str]) -> float:
    """Take the share of the wrong options that were picked from the share of the right ones.

    Picking every option then earns nothing.
    """
    found = len(picked & right) / max(len(right), 1)
    mistaken = len(picked - right) / max(len(options) - len(right), 1)
    return max(found - mistaken, 0.0)
