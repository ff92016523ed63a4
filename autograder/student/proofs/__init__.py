"""Checks proofs, link by link, as chains of equalities and inequalities. See docs/proofs.md."""

from .notation import Symbol
from .theorem import Milestone, Theorem

__all__ = ["Milestone", "Symbol", "Theorem"]
