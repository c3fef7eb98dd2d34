"""Exercises for chapter 04: naive Bayes and curved boundaries."""

from typing import Any

import numpy as np

from lecture_lib.datasets.generated import xor
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.naive_bayes import NaiveBayes
from lecture_lib.practice.exercise import Choice, Code, Experiment, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table

SENDERS, LINKS = ["friend", "shop", "stranger"], ["a link", "no link"]
UNSMOOTHED = "The counts are not smoothed."
SMOOTHED_PRIOR = "Some books, and Weka, smooth the prior too. Here it is the plain proportion."


def spam_posterior(seed: int = 0, table: Ints | None = None) -> Problem:
    """Categorical naive Bayes with smoothing.

    `table` may give the counts: for spam and for ham, three senders and two kinds of link. The
    new message then has the first sender, and a link.
    """
    if table is None:
        rng = np.random.default_rng(seed)
        n = rng.choice(np.arange(6, 20), 2, replace=False)  # spam, ham
        senders = np.array([rng.multinomial(rows, rng.dirichlet([2, 2, 2])) for rows in n])
        links = np.array([rng.multinomial(rows, rng.dirichlet([3, 3])) for rows in n])
        sender, link = int(rng.integers(3)), int(rng.integers(2))
    else:
        n, senders, links, sender, link = table[:, 3:].sum(axis=1), table[:, :3], table[:, 3:], 0, 0
    counts = np.column_stack([senders[:, sender], links[:, link]])  # class by feature
    totals = n[:, None] + [3, 2]
    prior, factors = n / n.sum(), (counts + 1) / totals
    likelihood = factors.prod(axis=1)
    products = prior * likelihood
    posterior = products[0] / products.sum()
    mistaken_products = {
        "The prior is left out.": likelihood,
        UNSMOOTHED: prior * (counts / n[:, None]).prod(axis=1),
        SMOOTHED_PRIOR: (n + 1) / (n.sum() + 2) * likelihood,
    }

    def factor(j: int) -> Part:
        count = counts[0, j]
        mistakes = {
            UNSMOOTHED: count / n[0],
            "Each value of the feature gains 1, so the total gains more.": (count + 1) / (n[0] + 1),
            "Divide by the spam messages, not by all of them.": (count + 1) / (n.sum() + 3 - j),
            "How many values does this feature have?": (count + 1) / (n[0] + 2 + j),
        }
        return Part(factors[0, j], mistakes, form="proportion")

    def product(c: int) -> Part:
        mistakes = {cause: both[c] for cause, both in mistaken_products.items()}
        return Part(products[c], mistakes, form="proportion")

    shown = markdown_table(
        ["class", "messages", *(f"from a {s}" for s in SENDERS), *LINKS],
        [[name, n[c], *senders[c], *links[c]] for c, name in enumerate(["spam", "ham"])],
    )
    working = "\n".join(
        rf"- {name}: $\frac{{{n[c]}}}{{{n.sum()}}} \times \frac{{{counts[c, 0]}+1}}{{{n[c]}+3}}"
        rf" \times \frac{{{counts[c, 1]}+1}}{{{n[c]}+2}} = {prior[c]:.4f} \times "
        rf"{factors[c, 0]:.4f} \times {factors[c, 1]:.4f} = {products[c]:#.4g}$"
        for c, name in enumerate(["spam", "ham"])
    )
    return Problem(
        question=f"A mailbox holds these counts of two features, sender and link.\n\n{shown}\n\n"
        f"A new message comes from a **{SENDERS[sender]}** and has **{LINKS[link]}**. Use naive "
        "Bayes with smoothing $s = 1$ on the features (not on the prior). Find the two factors for "
        "spam, `sender` and `link`; each class's product of prior and factors, `spam` and `ham`; "
        "and the `posterior` probability of spam. Keep four significant figures.",
        parts={
            "sender": factor(0),
            "link": factor(1),
            "spam": product(0),
            "ham": product(1),
            "posterior": Part(
                posterior,
                {
                    "That is a product. Divide it by the sum of the two products.": products[0],
                    "That is the posterior of ham.": 1 - posterior,
                }
                | {c: both[0] / both.sum() for c, both in mistaken_products.items() if both.any()},
                tolerance=0.003,
                form="proportion",
            ),
        },
        follows={
            "spam": lambda sender, link: prior[0] * sender * link,
            "posterior": lambda spam, ham: spam / (spam + ham),
        },
        hints=[
            Hint(
                "A factor is (count + 1) / (messages of the class + values of the feature). "
                "Sender has three values, and link has two.",
                "sender",
                "link",
                "ham",
            ),
            Hint(
                "Multiply a class's two factors by its prior: its proportion of all the messages.",
                "spam",
                "ham",
            ),
            Hint(
                "The posterior is the spam product divided by the sum of both products.",
                "posterior",
            ),
        ],
        worked=f"Prior × sender × link:\n\n{working}\n\nThe posterior of spam is "
        f"{products[0]:#.4g} / ({products[0]:#.4g} + {products[1]:#.4g}) = {posterior:#.4g}.",
    )


def two_bells(seed: int = 0) -> Problem:
    """Gaussian naive Bayes on one feature."""
    rng = np.random.default_rng(seed)
    x, sd = rng.integers(20, 60), rng.choice([2, 3, 4, 5], 2, replace=False)
    mean = x + np.array([-1, 1]) * rng.integers(1, 2 * sd)
    share = rng.choice([20, 25, 30, 40, 60, 70, 75, 80])
    prior, z = np.array([share, 100 - share]) / 100, (x - mean) / sd
    height = 1 / (sd * np.sqrt(2 * np.pi))
    density = height * np.exp(-(z**2) / 2)
    products = prior * density
    posterior = products[0] / products.sum()

    def bell(c: int) -> Part:
        mistakes = {
            "The factor in front of the exponential needs its σ.": density[c] * sd[c],
            "The exponent has lost its ½.": height[c] * np.exp(-(z[c] ** 2)),
            "You took the standard deviation for the variance.": (
                np.exp(-(z[c] ** 2) * sd[c] / 2) / np.sqrt(2 * np.pi * sd[c])
            ),
            "The exponent divides by σ², not by σ.": height[c] * np.exp(-(z[c] ** 2) * sd[c] / 2),
        }
        return Part(density[c], mistakes | {"That has the prior in it already.": products[c]})

    working = "\n".join(
        rf"- {name}: $\frac{{1}}{{{sd[c]}\sqrt{{2\pi}}}} \exp\left(-\frac{{({x} - {mean[c]})^2}}"
        rf"{{2 \cdot {sd[c]}^2}}\right) = {density[c]:.4f}$, and times the prior {prior[c]:g}, "
        f"{products[c]:.4f}."
        for c, name in enumerate("AB")
    )
    return Problem(
        question=f"{share}% of a colony's birds are of species A, whose bills have mean {mean[0]} "
        f"mm and standard deviation {sd[0]} mm. The rest are B, with mean {mean[1]} mm and "
        f"standard deviation {sd[1]} mm. For a bill of **{x} mm**, find the Gaussian densities "
        "`density_a` and `density_b`, and the `posterior` probability of A.",
        parts={
            "density_a": bell(0),
            "density_b": bell(1),
            "posterior": Part(
                posterior,
                {
                    "The prior is left out: the species are not equally common.": density[0]
                    / density.sum(),
                    "That is prior × density. Divide it by the sum over the species.": products[0],
                    "That is a density, the height of a curve, and not a probability.": density[0],
                    "That is the posterior of B.": 1 - posterior,
                },
                tolerance=0.003,
                form="proportion",
            ),
        },
        follows={
            "posterior": lambda density_a, density_b: (
                prior[0] * density_a / (prior @ [density_a, density_b])
            )
        },
        hints=[
            Hint(
                r"The density is $\frac{1}{\sigma\sqrt{2\pi}} \exp(-(x-\mu)^2 / 2\sigma^2)$.",
                "density_a",
                "density_b",
            ),
            Hint(
                "Multiply each density by its prior. Divide A's product by the sum of the two.",
                "posterior",
            ),
        ],
        worked=f"{working}\n\nThe posterior of A is {products[0]:.4f} / {products.sum():.4f} = "
        f"{posterior:.3f}.",
    )


def smooth_counts() -> Code:
    """Smoothing, for any number of categories."""

    def smoothed_shares(counts: Any, s: float) -> Floats:
        return (counts + s) / (counts.sum() + s * len(counts))

    def inputs(rng: np.random.Generator) -> tuple[Any, float]:
        counts = np.append(rng.integers(0, 6, rng.integers(1, 5)), rng.integers(1, 9))
        return counts, float(rng.choice([0.5, 1, 2, 3]))

    return Code(
        question="Write `smoothed_shares(counts, s)`. The array `counts` says how often each "
        "value of a feature occurs in one class. Return their probabilities, with smoothing `s`.",
        reference=smoothed_shares,
        inputs=inputs,
        mistakes={
            UNSMOOTHED: lambda c, s: c / c.sum(),
            "The total has not grown with the counts.": lambda c, s: (c + s) / c.sum(),
            "The total gains `s` for every value, not once.": lambda c, s: (c + s) / (c.sum() + s),
            "That is the m-estimate, which shares `s` among the values. Here each gains all of "
            "`s`.": lambda c, s: (c + s / len(c)) / (c.sum() + s),
            "The total gains `s` for every value, not 1.": lambda c, s: (c + s) / (c + 1).sum(),
            "It takes every feature to have two values. There are `len(counts)`.": (
                lambda c, s: (c + s) / (c.sum() + 2 * s)
            ),
            "It adds 1, whatever `s` is.": lambda c, s: (c + 1) / (c + 1).sum(),
        },
        hints=["Add `s` to every count.", "The probabilities must still sum to 1."],
        worked="Each of the $V$ counts gains $s$, so their total gains $sV$.",
    )


def logs_to_posterior() -> Code:
    """From log factors to probabilities, without underflow."""

    def posterior(prior: Floats, log_factors: Floats) -> Floats:
        scores = np.log(prior) + log_factors.sum(axis=0)
        products = np.exp(scores - scores.max())
        return products / products.sum()

    def inputs(rng: np.random.Generator) -> tuple[Floats, Floats]:
        K, d = rng.integers(2, 4), rng.integers(2, 5)
        log_factors = -rng.uniform(0, 2, (d, K)) - rng.choice([0, 500])
        return rng.dirichlet(np.full(K, 4)), log_factors.round(2)

    def underflows(prior: Floats, log_factors: Floats) -> Floats:
        products = prior * np.exp(log_factors.sum(axis=0))
        return products / products.sum()

    return Code(
        question="Write `posterior(prior, log_factors)`. `prior` holds the $K$ priors, and "
        r"`log_factors[j, c]` is $\ln P(x_j \mid c)$. Return the $K$ posteriors. Some inputs have "
        "logs near −500, and must work too.",
        reference=posterior,
        inputs=inputs,
        mistakes={
            "Every product underflowed to 0, and 0/0 is NaN.": underflows,
            "`axis=1` adds across the classes. Add across the features, with `axis=0`.": (
                lambda prior, logs: posterior(prior, logs.T)
            ),
            "The prior is not used.": lambda p, logs: posterior(np.ones_like(p), logs),
            "The prior was added to logs without being made a log.": (
                lambda p, logs: posterior(np.exp(p), logs)
            ),
        },
        hints=[
            "Each class's score is its log prior plus its column of `log_factors`, summed.",
            "Dividing every product by the same number leaves the posteriors as they are.",
            "So subtract the largest score from all of them before `np.exp`.",
        ],
        worked="After the subtraction the likeliest class has product $e^0 = 1$, so the sum "
        "cannot be 0. This is chapter 03's softmax, applied to the scores.",
    )


def turn_xor() -> Experiment:
    """Naive Bayes depends on which way the axes point."""
    X, y = xor(400)
    turned = np.column_stack([X.x1 + X.x2, X.x1 - X.x2])
    before, after = (NaiveBayes().fit(table, y).score(table, y) for table in (X, turned))
    return Experiment(
        question="Take `X, y = ll.datasets.xor(400)`, and find the training accuracy of "
        "`NaiveBayes()`: that is `before`. Now replace the two features by their sum and their "
        "difference, which turns the picture by 45°. Predict what will happen, then fit again to "
        "find `after`. Look at both tables with `ll.plots.bells`.",
        parts={
            "before": Part(
                before, {"That is the accuracy on the turned table.": after}, form="proportion"
            ),
            "after": Part(
                after, {"That is the accuracy on the original features.": before}, form="proportion"
            ),
        },
        hints=[
            "`ll.NaiveBayes().fit(X, y).score(X, y)` is the training accuracy on a table `X`.",
            Hint(
                '`turned = pd.DataFrame({"sum": X.x1 + X.x2, "difference": X.x1 - X.x2})`', "after"
            ),
        ],
        worked=f"Accuracy goes from {before:.4f} to {after:.4f}. Class A's clouds now lie along "
        "the first axis and B's along the second, so in each feature one class is wide and the "
        "other narrow. Unequal spreads are something that naive Bayes can see.",
    )


def impossible_boundary() -> Choice:
    """What the missing cross term costs."""
    return Choice(
        question="With two classes and two numeric features, which boundary can Gaussian naive "
        "Bayes **never** draw?",
        options={
            "A straight line at 45° to the axes.": "It draws one when the classes have equal "
            "spreads: the squares cancel, and the line can have any slope.",
            "A circle that is not centred on the origin.": "The squares make the circle, and "
            "the linear terms move its centre anywhere.",
            "A long ellipse tilted at 45° to the axes.": "A tilt needs the term $x_1 x_2$, and a "
            "sum with one term for each feature cannot contain it.",
            "Two separate curves.": "When one class is wider in $x_1$ and the other in $x_2$, "
            "the squares have opposite signs, and the boundary is a hyperbola.",
            "None of these: its boundary is curved, so it can fit any of them, and XOR too.": (
                "Its curves come from $x_1^2$ and $x_2^2$ alone. XOR needs $x_1 x_2$, and so does "
                "one of these boundaries."
            ),
        },
        answer="c",
        hints=["Which of $x_1, x_2, x_1^2, x_1 x_2, x_2^2$ appear in its log-odds?"],
    )
