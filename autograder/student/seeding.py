"""Make code that sets no seed draw the same numbers each time."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from .probes import Probe

PYTHONS_SEED = random.Random.seed


def seed_globals(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


@contextmanager
def globals_put_back() -> Iterator[None]:
    """Leave the global generators as they were, whatever is drawn meanwhile."""
    with ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        afterwards.callback(np.random.set_state, np.random.get_state())
        if torch := sys.modules.get("torch"):
            afterwards.callback(torch.set_rng_state, torch.get_rng_state())
        yield


@contextmanager
def seeded_globals(seed: int = 0) -> Iterator[None]:
    """Seed the global generators, and put them back afterwards."""
    with globals_put_back():
        seed_globals(seed)
        yield


def seed_new_generators(seed: int = 0) -> None:
    """From now on, have `default_rng()` and its like take their seeds from a fixed series."""
    bits = random.Random(seed).getrandbits

    def seed_from_the_series(self: random.Random, a: Any = None, version: int = 2) -> None:
        PYTHONS_SEED(self, bits(128) if a is None else a, version)

    vars(np.random.bit_generator)["randbits"] = bits
    random.Random.seed = seed_from_the_series  # type: ignore[method-assign]


@contextmanager
def seeded(seed: int = 0) -> Iterator[None]:
    """Seed both the global generators and those that are made meanwhile."""
    names = vars(np.random.bit_generator)
    before = names["randbits"], random.Random.seed
    seed_new_generators(seed)
    try:
        with seeded_globals(seed):
            yield
    finally:
        names["randbits"], random.Random.seed = before  # type: ignore[method-assign]


@dataclass(kw_only=True)
class Seeded(Probe):
    """This runs another probe from the same random state each time, so that its runs compare."""

    probe: Probe

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with seeded_globals():
            return self.probe.run(function, *arguments)
