"""Tables and rules that the tests of a model share with those of its figures."""

import numpy as np
import pandas as pd

from lecture_lib import Rule, above, below, between, datasets

X, Y = datasets.load("weather_numeric")
ADVICE = [
    Rule({"outlook": "overcast"}, then="yes"),
    Rule({"windy": "true"}, then="no"),
    Rule({"outlook": "sunny", "humidity": above(80)}, then="no"),
    Rule({"temperature": between(68, 75), "humidity": below(85)}, then="yes"),
]


def load(name):
    X, y = datasets.load(name)
    return X.drop(columns="animal", errors="ignore"), y


def mixed_table(seed, n=90):
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=n)
    X = pd.DataFrame(
        {
            "size": rng.normal(y, 1 + y),
            "colour": np.array(list("rgby"))[y + rng.integers(2, size=n)],
            "mass": rng.normal(size=n),
            "tame": np.where(rng.random(n) < 0.2 + 0.3 * y, "yes", "no"),
        }
    )
    return X.mask(rng.random(X.shape) < 0.2), y
