"""Synthetic inspections of cast parts. They describe no real factory."""

from pathlib import Path

import pandas as pd


def training_parts() -> tuple[pd.DataFrame, pd.Series]:
    """The parts that were cut open, and 1 for each that was cracked."""
    return _read("training.csv")


def practice_parts() -> tuple[pd.DataFrame, pd.Series]:
    """New parts as the inspector meets them, and 1 for each that proved to be cracked."""
    return _read("practice.csv")


def _read(name: str) -> tuple[pd.DataFrame, pd.Series]:
    parts = pd.read_csv(Path(__file__).with_name(name))
    return parts.drop(columns="cracked"), parts["cracked"]
