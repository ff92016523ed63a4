"""The figures of the exercises that are worked by hand. In some courses, each key has its own."""

from random import Random
from typing import Any

from autograder.student import own_numbers


@own_numbers(weak=2, recall=0.5, weak_count=36, total=360, where="on our validation set", table="")
def twice(chance: Random) -> dict[str, Any]:
    # The weak class is a large one, so that the plain mean of the recalls is far off.
    weak, counts = chance.randrange(10), [chance.randint(40, 55) for _ in range(10)]
    counts[weak] = chance.choice([80, 100, 120, 140])
    counts[weak - 1] += sum(counts) % 20 == 0  # a round total makes a slip look right
    rows = [["digit", *range(10)], ["---"] * 11, ["images", *counts]]
    return {
        "weak": weak,
        "recall": chance.choice([30, 35, 40, 45, 55, 60, 65]) / 100,
        "weak_count": counts[weak],
        "total": sum(counts),
        "where": f"on the validation set of {sum(counts)} images below,",
        "table": "\n\n" + "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows),
    }


@own_numbers(sound=990, cracked=10, p_on_a=1.0, p_on_b=0.0, q_on_a=0.95, q_on_b=0.9)
def ranking(chance: Random) -> dict[str, Any]:
    # One model hardly ever raises the alarm. The other finds most cracks, for some false alarms.
    cracked, idle_on_a = chance.randint(11, 35), chance.randint(970, 1000)
    idle = idle_on_a / 1000, chance.randint(5, 30) / 100
    keen = (idle_on_a - chance.randint(50, 90)) / 1000, chance.randint(65, 85) / 100
    p, q = chance.choice([(idle, keen), (keen, idle)])
    recalls = {"p_on_a": p[0], "p_on_b": p[1], "q_on_a": q[0], "q_on_b": q[1]}
    return {"sound": 1000 - cracked, "cracked": cracked, **recalls}
