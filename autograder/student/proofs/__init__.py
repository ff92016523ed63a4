"""Checks a chain of equalities and inequalities, link by link. See docs/write-proofs.md."""

from .notation import Symbol
from .theorem import Milestone, Theorem

__all__ = ["Milestone", "Symbol", "Theorem"]
