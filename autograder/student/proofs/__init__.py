"""Proofs as chains of equalities and inequalities, checked link by link. See docs/proofs.md."""

from .notation import Symbol
from .theorem import Milestone, Theorem

__all__ = ["Milestone", "Symbol", "Theorem"]
