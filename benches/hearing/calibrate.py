"""Fits the weights of the confidence to the trials that measure.py left, by maximum likelihood.

    python benches/hearing/calibrate.py WORK/tuning-*.json > engine/audio/src/hearing/recognition/moonshine/confidence.json

How often each band of confidence was right goes to standard error.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

# Where few trials bear on a weight, it stays near this guess.
PRIOR = {
    "added_words": -1,
    "as_heard": 0,
    "begun": 1.5,
    "behind": -0.8,
    "decoded_distance": -0.6,
    "doubt": 0,
    "expected": 3,
    "free_text": 0,
    "looseness": -2,
    "made_up_words": -1,
    "nothing": -6.5,
    "overheard": 2,
    "sound_alike": -7,
    "sound_alike_distance": -3,
    "sound_alike_length": 1.5,
}
SHRINKAGE = 1.0
# People name what is not there less often than the trials do.
ASTRAY_SHARE = 0.5
BANDS = [0.3, 0.5, 0.8, 0.95, 1.01]


def is_wanted(key: str, wanted: list) -> bool:
    """A key has no arguments where they are free text, and none of those that have a default."""
    steps = json.loads(key)
    if not isinstance(steps, list) or len(steps) != len(wanted):
        return False
    pairs = zip(steps, wanted, strict=True)
    return all(step[0] == tool and dict(*step[1:]).items() <= args.items() for step, (tool, args) in pairs)


trials = [trial for path in sys.argv[1:] if "taught" not in path for trial in json.loads(Path(path).read_text())]
# The last contest of a trial is that of its final words, unless those were several turns or a chain.
trials = [it for it in trials if it["contests"] and len(it["wanted"]) <= 1]
trials = [it for it in trials if it["heard"] in ([], [it["contests"][-1]["transcript"]])]
contests = [(it["contests"][-1], it["wanted"], it["group"]) for it in trials if it["contests"][-1]["contenders"]]
# A transcript that is a command leaves "none of these" no chance, so a trial in which it was none says nothing.
names, prior = list(PRIOR), np.array(list(PRIOR.values()), float)
tables, keys, rights, shares = [], [], [], []
for contest, wanted, group in contests:
    rows = contest["contenders"] + [{"key": "null", "clues": contest["nothing"]}] * bool(contest["nothing"])
    right = np.array([is_wanted(row["key"], wanted) for row in rows])
    right[-1] |= bool(contest["nothing"]) and not right.any()
    if right.any():
        tables.append(np.array([[dict(row["clues"]).get(name, 0.0) for name in names] for row in rows]))
        keys.append(np.array([row["key"] for row in rows]))
        rights.append(right)
        shares.append(ASTRAY_SHARE if group == "astray" else 1.0)


def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
    total, slope = SHRINKAGE * np.sum((weights - prior) ** 2), 2 * SHRINKAGE * (weights - prior)
    for table, right, share in zip(tables, rights, shares, strict=True):
        scores = table @ weights
        total += share * (logsumexp(scores) - logsumexp(scores[right]))
        slope += share * (softmax(scores) @ table - softmax(scores[right]) @ table[right])
    return total, slope


weights = minimize(loss, prior, jac=True).x
print(json.dumps(dict(zip(names, weights.round(2).tolist(), strict=True)), indent=2))

bests = []
for table, row, right in zip(tables, keys, rights, strict=True):
    odds = softmax(table @ weights)
    bests.append(max((odds[row == key].sum(), right[row == key].any()) for key in row if key != "null"))
for low, high in zip([0, *BANDS], BANDS, strict=False):
    band = [is_right for confidence, is_right in bests if low <= confidence < high]
    print(f"from {low}: {sum(band)} of {len(band)} right", file=sys.stderr)
