"""The synthetic factory. It holds the cause of the cracks, so students never get this file."""

import numpy as np
import pandas as pd

# Each measurement is normal, with this mean and spread.
MEASUREMENTS = {
    "pour_temp": (700, 15),
    "pressure": (90, 10),
    "cooling_rate": (12, 2.5),
    "thickness": (8, 1.5),
    "humidity": (50, 10),
    "mould_age": (500, 90),
}
CRACKS_IF_FLAWED, CRACKS_OTHERWISE = 0.6, 0.003


def is_flawed(parts: pd.DataFrame) -> pd.Series:
    """Whether each part was cast in one of the three ways that invite a crack."""
    z = {name: (parts[name] - mean) / spread for name, (mean, spread) in MEASUREMENTS.items()}
    cooled_too_fast = z["cooling_rate"] + z["thickness"] > 2.3
    too_hot_or_cold = z["pour_temp"].abs() > 2.05
    damp_and_slack = (z["humidity"] > 0.8) & (z["pressure"] < -0.8)
    return cooled_too_fast | too_hot_or_cold | damp_and_slack


def cut_open(rng: np.random.Generator, count: int) -> tuple[pd.DataFrame, pd.Series]:
    """Parts that were cut open, so that their `pore_area` is known, and which were cracked."""
    parts = pd.DataFrame(
        {name: rng.normal(mean, spread, count) for name, (mean, spread) in MEASUREMENTS.items()}
    ).round(1)
    cracked = rng.random(count) < np.where(is_flawed(parts), CRACKS_IF_FLAWED, CRACKS_OTHERWISE)
    parts["pore_area"] = rng.lognormal(np.where(cracked, 1.6, 0), 0.25).round(2)
    return parts, pd.Series(cracked.astype(int), name="cracked")


def new_parts(rng: np.random.Generator, count: int) -> tuple[pd.DataFrame, pd.Series]:
    """Parts as the inspector meets them, with `pore_area` blank, and which prove to be cracked."""
    parts, cracked = cut_open(rng, count)
    return parts.assign(pore_area=np.nan), cracked


def shipped_tables() -> dict[str, pd.DataFrame]:
    """What each CSV file of the lesson holds."""
    rng = np.random.default_rng(0)
    drawn = {"training.csv": cut_open(rng, 4000), "practice.csv": new_parts(rng, 2000)}
    return {name: parts.join(cracked) for name, (parts, cracked) in drawn.items()}
