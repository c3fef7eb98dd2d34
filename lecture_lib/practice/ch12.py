"""Exercises for chapter 12: margins and kernels."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from lecture_lib import datasets, validation
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.support_vector_machine import SupportVectorMachine
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table, vector

NO_INTERCEPT = "The intercept $w_0$ is part of the score."
RIGHT_TRIANGLES = [(3, 4), (4, 3), (6, 8), (5, 12), (12, 5), (8, 6), (1.5, 2), (2, 1.5)]


def distance_and_margin(seed: int = 0) -> Problem:
    """A point's score and distance from a linear SVM's boundary, and the margin."""
    rng = np.random.default_rng(seed)
    w = rng.choice(RIGHT_TRIANGLES) * rng.choice([-1, 1], 2)
    w0, z = float(rng.choice([-5, -3, -2, 2, 3, 4])), 0.0
    while not -30 < z < -1:
        x = rng.integers(-4, 5, 2)
        z = float(w0 + w @ x)
    length = float(np.hypot(*w))
    squared = r"Divide by the length $\lVert\mathbf{w}\rVert$, not by its square."
    with_w0 = r"The intercept is not part of $\lVert\mathbf{w}\rVert$."
    return Problem(
        question=rf"A hard-margin SVM has $\mathbf{{w}} = {vector(w)}$ and $w_0 = {w0:g}$. Find "
        rf"the score of the point ${vector(x)}$ (`score`), its distance from the decision "
        "boundary (`distance`), and the distance from the boundary to a support vector, which is "
        "the margin (`margin`).",
        parts={
            "score": Part(z, {NO_INTERCEPT: z - w0}),
            "distance": Part(
                -z / length,
                {
                    "A distance is never negative. The sign only tells the side.": z / length,
                    squared: -z / length**2,
                    with_w0: -z / np.hypot(length, w0),
                    "A length is the root of the sum of squares, not the sum.": -z / abs(w).sum(),
                },
            ),
            "margin": Part(
                1 / length,
                {
                    "That is the whole width, from one class to the other. Halve it.": 2 / length,
                    squared: 1 / length**2,
                    with_w0: 1 / np.hypot(length, w0),
                    "Longer weights mean a narrower margin. Take the reciprocal.": length,
                },
            ),
        },
        follows={"distance": lambda score: abs(score) / length},
        hints=[
            Hint("The score is $z = w_0 + w_1 x_1 + w_2 x_2$.", "score"),
            Hint(
                r"The score changes by $\lVert\mathbf{w}\rVert$ per unit of distance.", "distance"
            ),
            Hint(r"A support vector has the score $\pm 1$. How far away is it?", "margin"),
        ],
        worked=rf"The score is $z = {w0:g} + {vector(w)} \cdot {vector(x)} = {z:g}$, and "
        rf"$\lVert\mathbf{{w}}\rVert = \sqrt{{{w[0] ** 2:g} + {w[1] ** 2:g}}} = {length:g}$. "
        f"So the distance is ${-z:g} / {length:g} = {-z / length:.4g}$. A support vector has "
        rf"$\lvert z \rvert = 1$, so the margin is $1 / {length:g} = {1 / length:.4g}$.",
    )


def soft_margin_loss(seed: int = 0) -> Problem:
    """The hinge losses of four examples, and the loss of a soft-margin SVM."""
    rng = np.random.default_rng(seed)
    t, tz = np.array([1, -1, 1, -1]), np.zeros(4)
    while not ((tz < 0).sum() == 1 and (tz > 1).any() and ((tz > 0) & (tz < 1)).any()):
        w, w0 = rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5], 2), rng.choice([-1, -0.5, 0.5, 1])
        X = rng.integers(-2, 4, (4, 2))
        tz = t * (w0 + X @ w) * (len(np.unique(X, axis=0)) == 4)
    C, hinge, square = rng.choice([0.5, 2, 3, 5, 10]), np.maximum(0, 1 - tz), w @ w
    total = hinge.sum()
    table = markdown_table(["$x_1$", "$x_2$", "$t$"], [[*x, f"{s:+}"] for x, s in zip(X, t)])
    return Problem(
        question=rf"A linear classifier has $\mathbf{{w}} = {vector(w)}$, $w_0 = {w0:g}$ and "
        f"this training set.\n\n{table}\n\nFind the hinge loss of each example, in order "
        f"(`hinge`), and the loss of the soft-margin SVM with $C = {C:g}$ (`loss`).",
        how_to_type="Give the hinge losses as a list.",
        parts={
            "hinge": Part(
                hinge.tolist(),
                {
                    "That is the perceptron loss. The hinge loss starts at $tz = 1$.": (
                        np.maximum(0, -tz).tolist()
                    ),
                    "A hinge loss is never negative: beyond the margin it is 0.": (1 - tz).tolist(),
                    "Multiply each score by its label.": np.maximum(0, 1 - t * tz).tolist(),
                    "A correct example inside the margin has a loss too.": (
                        (hinge * (tz < 0)).tolist()
                    ),
                    NO_INTERCEPT: np.maximum(0, 1 - t * (X @ w)).tolist(),
                },
            ),
            "loss": Part(
                square / 2 + C * total,
                {
                    "$C$ multiplies the hinge losses, not the weights.": C * square / 2 + total,
                    r"The first term has a factor $\frac12$.": square + C * total,
                    "Multiply the total hinge loss by $C$.": square / 2 + total,
                    "The intercept is not regularised.": (square + w0**2) / 2 + C * total,
                    "Add the hinge losses. Do not average them.": square / 2 + C * total / 4,
                    r"Add the term $\frac12 \lVert\mathbf{w}\rVert^2$.": C * total,
                },
            ),
        },
        follows={"loss": lambda hinge: square / 2 + C * hinge.sum()},
        hints=[
            Hint(r"Find each $tz$ first. The hinge loss is $\max(0, 1 - tz)$.", "hinge"),
            Hint(
                r"$L = \frac12 \lVert\mathbf{w}\rVert^2 + C \times$ the total hinge loss.", "loss"
            ),
        ],
        worked=f"The scores are ${vector(t * tz)}$, so $tz = {vector(tz)}$. The hinge losses "
        rf"are ${vector(hinge)}$. With $\lVert\mathbf{{w}}\rVert^2 = {square:g}$, the loss is "
        rf"$L = {square / 2:g} + {C:g} \times {total:g} = {square / 2 + C * total:g}$.",
        minutes=6,
    )


def kernel_score(seed: int = 0) -> Problem:
    """The score that an SVM with the RBF kernel gives to a new point."""
    rng = np.random.default_rng(seed)
    x, t, z = rng.integers(0, 4, 2), np.array([1, -1, -1]) * rng.choice([-1, 1]), 0.0
    while abs(z) < 0.3:
        offsets = rng.permutation([[1, 0], [1, 1], [0, 2], [2, 1]])[:3] * rng.choice(
            [-1, 1], (3, 2)
        )
        gamma, w0 = rng.choice([0.1, 0.2, 0.25, 0.5]), rng.choice([-0.5, -0.2, 0.2, 0.5])
        others = rng.choice([0.5, 1, 1.5, 2], 2)
        alpha, squares = np.append(others.sum(), others), (offsets**2).sum(axis=1)
        k = np.exp(-gamma * squares)
        z = w0 + alpha * t @ k
    rows = [[*(x + offset), f"{s:+}", f"{a:g}"] for offset, s, a in zip(offsets, t, alpha)]
    return Problem(
        question=rf"An SVM has the RBF kernel with $\gamma = {gamma:g}$, the intercept "
        f"$w_0 = {w0:g}$, and three support vectors.\n\n"
        + markdown_table(["$x_1$", "$x_2$", "$t$", r"$\alpha$"], rows)
        + f"\n\nFor the new point ${vector(x)}$, find its kernel value with each support vector, "
        "in order (`kernels`), and its score (`score`). Keep four decimals as you work.",
        how_to_type="Give the kernel values as a list.",
        parts={
            "kernels": Part(
                k.tolist(),
                {
                    "The kernel uses the squared distance.": np.exp(-gamma * squares**0.5).tolist(),
                    "The exponent has a minus sign.": (1 / k).tolist(),
                    r"Multiply the squared distance by $\gamma$.": np.exp(-squares).tolist(),
                    r"That divides by $2\gamma^2$, as if $\gamma$ were a standard deviation.": (
                        np.exp(-squares / (2 * gamma**2)).tolist()
                    ),
                },
            ),
            "score": Part(
                z,
                {
                    NO_INTERCEPT: z - w0,
                    "Multiply each term by its label $t$.": w0 + alpha @ k,
                    r"Multiply each term by its $\alpha$.": w0 + t @ k,
                },
            ),
        },
        follows={"score": lambda kernels: w0 + alpha * t @ kernels},
        hints=[
            Hint(r"Find each squared distance, multiply by $-\gamma$, and take exp.", "kernels"),
            Hint(r"$z = w_0 + \sum_i \alpha_i t_i \, k(\mathbf{x}_i, \mathbf{x})$.", "score"),
        ],
        worked=f"The squared distances are ${vector(squares)}$, so the kernel values are "
        rf"${vector(k)}$. Multiplied by $\alpha t$ they are ${vector(alpha * t * k)}$. Their "
        f"sum with $w_0$ is $z = {z:.4f}$, so the predicted label is ${int(np.sign(z)):+}$.",
    )


def moving_an_example() -> Choice:
    """Which examples decide where a hard-margin SVM's boundary lies."""
    return Choice(
        question="A hard-margin SVM has been fitted. One training example, which is not a support "
        "vector, is moved much further from the boundary on its correct side. The SVM is fitted "
        "again. What happens to the boundary?",
        options={
            "It moves towards that example.": "Least squares does that, because its loss grows "
            "with a large correct score. The SVM asks only for $tz \\ge 1$.",
            "It stays, and so does the margin.": "The example was outside the margin, and still "
            "is. Only the support vectors decide the solution.",
            "It stays, but the margin widens.": "The margin is the distance to the nearest "
            "examples, and those have not moved.",
            "It turns to face the new class mean.": "An SVM never uses the class means. It looks "
            "only at the examples that are nearest to the boundary.",
        },
        answer="b",
        hints=["Which examples touch the edge of the margin? Has any of them moved?"],
    )


def less_overfitting() -> Choice:
    """Which way to change C and γ when an SVM overfits."""
    return Choice(
        question="An SVM with the RBF kernel has a training accuracy of 100% and a validation "
        "accuracy of 70%. Which change is most likely to help?",
        options={
            r"Raise $C$ and raise $\gamma$.": "Both changes let the model follow single examples "
            "more closely, and it already overfits.",
            r"Lower $C$ and raise $\gamma$.": r"A lower $C$ does regularise, but $\gamma$ is not "
            "a width. Raising it makes each bump narrower.",
            r"Raise $C$ and keep $\gamma$.": r"$C$ multiplies the hinge loss, so it works like "
            r"$1/\lambda$. Raising it means less regularisation.",
            r"Lower $C$ and lower $\gamma$.": r"A lower $C$ tolerates examples inside the margin, "
            r"and a lower $\gamma$ widens each bump. Both smooth the boundary.",
        },
        answer="d",
        hints=[r"The model overfits. What does $C$ multiply, and what does $\gamma$ multiply?"],
    )


def reading_a_decision_value() -> Choice:
    """What an SVM's decision value says, and what it does not."""
    return Choice(
        question="An SVM gives a new example the decision value 0.8. What does that tell us?",
        options={
            "It is on the positive side, inside the margin.": "The boundary is at 0, and the "
            "edge of the margin is at 1.",
            "It is positive with a probability of 80%.": "A decision value is not a probability. "
            "It can be negative or above 1, and the hinge loss does not fit probabilities.",
            "It is positive with log-odds of 0.8.": "That is true of logistic regression's score, "
            "because of the log loss. An SVM minimises the hinge loss.",
            "It is at a distance of 0.8 from the boundary.": "For a distance, the value must be "
            r"divided by $\lVert\mathbf{w}\rVert$.",
        },
        answer="a",
        hints=["Which scores do the boundary and the edges of the margin have?"],
    )


def what_a_kernel_saves() -> Choice:
    """What the kernel trick avoids computing."""
    return Choice(
        question="An SVM with a polynomial kernel of degree 5 is fitted to 1,000 examples of 100 "
        "features. What does the kernel trick save us from?",
        options={
            "Comparing pairs of training examples.": "Those comparisons are the price of the "
            "trick: the kernel matrix has an entry for each pair.",
            "Keeping any examples after training.": "The support vectors must be kept, since "
            "each prediction compares the new point with them.",
            "Computing the values of the basis functions.": "The kernel gives the dot product "
            "of two expanded examples directly, and the SVM needs nothing else.",
            "Choosing how strongly to regularise.": "$C$ must still be chosen, and so many basis "
            "functions make regularisation more important.",
        },
        answer="c",
        hints=[r"$k(\mathbf{x}, \mathbf{x}')$ equals a dot product. Of which two vectors?"],
    )


def choosing_gamma(seed: int = 0) -> Experiment:
    """Choose γ on a validation set, and count the support vectors."""
    X, y = datasets.rings(200, noise=0.45, random_state=seed)
    X_train, X_valid, y_train, y_valid = validation.split(X, y, test_size=0.5)
    models = {g: SupportVectorMachine(gamma=g).fit(X_train, y_train) for g in [0.01, 1.0, 100.0]}
    train = {g: model.score(X_train, y_train) for g, model in models.items()}
    valid = {g: model.score(X_valid, y_valid) for g, model in models.items()}
    best, memoriser = max(valid, key=valid.__getitem__), max(train, key=train.__getitem__)
    counts = {g: len(model.support_) for g, model in models.items()}
    on_training = "That has the best training accuracy. Choose on the validation set."
    return Experiment(
        question=f"Make `X, y = ll.datasets.rings(200, noise=0.45, random_state={seed})`, and "
        "split it into a training and a validation set with `ll.validation.split(X, y, "
        "test_size=0.5)`. Fit `ll.SupportVectorMachine(gamma=g)` for `g` = 0.01, 1 and 100.\n\n"
        "Which `gamma` should you choose? What is its validation `accuracy`? How many "
        "support `vectors` has the model with γ = 100?",
        parts={
            "gamma": Part(best, {on_training: memoriser}),
            "accuracy": Part(
                valid[best], {"That is on the training set.": train[best]}, form="proportion"
            ),
            "vectors": Part(counts[100], {"That is the count for the chosen γ.": counts[best]}),
        },
        hints=[
            Hint("Compare `model.score(X_valid, y_valid)` for the three.", "gamma", "accuracy"),
            Hint("`model.support_` lists the positions of the support vectors.", "vectors"),
        ],
        worked=markdown_table(
            ["γ", "training", "validation", "support vectors"],
            [[f"{g:g}", f"{train[g]:.2f}", f"{valid[g]:.2f}", counts[g]] for g in models],
        )
        + f"\n\nWe choose γ = {best:g}. With γ = 100 each bump covers little more than its own "
        "example, so nearly every example must be a support vector. That is memorising.",
    )


def _kernel_perceptron(X: Floats, y: Ints, X_new: Floats, slip: str = "") -> Ints:
    """The exercise's learner with one slip."""
    metric = "euclidean" if slip == "distance" else "sqeuclidean"
    K, K_new = (np.exp(-cdist(points, X, metric)) for points in (X, X_new))
    t, a = y if slip == "labels" else 2 * y - 1, np.zeros(len(X))
    for i in list(range(len(X))) * (1 if slip == "epochs" else 10):
        tz = t[i] * (K[i] @ a)
        if tz < 0 or (tz == 0 and slip != "zero"):
            a[i] += t[i]
    return np.where(K_new @ a > 0, 1, -1 if slip == "classes" else 0)


def kernel_perceptron() -> Code:
    """Write a whole perceptron that uses the RBF kernel."""

    def kernel_perceptron(X: Floats, y: Ints, X_new: Floats) -> Ints:
        K = np.exp(-((X[:, None] - X) ** 2).sum(axis=2))  # the chapter's rbf(X, X, 1)
        K_new = np.exp(-((X_new[:, None] - X) ** 2).sum(axis=2))
        t, a = 2 * y - 1, np.zeros(len(X))
        for _ in range(10):
            for i in range(len(X)):
                if t[i] * (K[i] @ a) <= 0:
                    a[i] += t[i]
        return (K_new @ a > 0).astype(int)

    def inputs(rng: np.random.Generator) -> tuple[Floats, Ints, Floats]:
        n = rng.integers(3, 16)
        X, X_new = rng.uniform(-1.5, 1.5, (2, n, 2)).round(2)
        return X, rng.permutation(np.arange(n) % 2), X_new

    slips = {
        "labels": "The update needs labels of −1 and +1: `t = 2 * y - 1`.",
        "zero": "A score of 0 is a mistake too. Otherwise learning never starts from `a = 0`.",
        "distance": "The RBF kernel uses the squared distance.",
        "epochs": "That is one epoch. Go through the training set 10 times.",
        "classes": "Return the classes 0 and 1, not −1 and +1.",
    }
    return Code(
        question=r"The perceptron starts at $\mathbf{w} = 0$ and only adds $t_i \mathbf{x}_i$. "
        r"So its weights are a sum $\sum_i a_i \mathbf{x}_i$ too, and it can use a kernel. Write "
        "`kernel_perceptron(X, y, X_new)`, where `y` holds 0 and 1.\n\n"
        r"Use the RBF kernel with $\gamma = 1$, and no intercept: "
        r"$z = \sum_i a_i \, k(\mathbf{x}_i, \mathbf{x})$. Start with every $a_i = 0$. Go through "
        r"the examples in order, 10 times, and whenever $t_i z_i \le 0$, add $t_i$ to $a_i$. "
        "Return 1 for each row of `X_new` whose score is positive, and 0 for the others.",
        reference=kernel_perceptron,
        inputs=inputs,
        mistakes={cause: partial(_kernel_perceptron, slip=slip) for slip, cause in slips.items()},
        hints=[
            "Compute `K = rbf(X, X, 1)` once, with the chapter's function.",
            "The score of training example `i` is `K[i] @ a`.",
            "The new scores are `rbf(X_new, X, 1) @ a`.",
        ],
        worked="Each $a_i$ counts the mistakes on example $i$, with the sign of its label. Like "
        "the ordinary perceptron, it stops changing at the first boundary that separates the "
        "classes, however narrow the margin is.",
    )


def _svc_scores(X: Floats, y: Ints, X_new: Floats, slip: str = "") -> Floats:
    """The exercise's function with one slip."""
    from sklearn import preprocessing, svm

    if slip != "raw":
        scaler = (preprocessing.MinMaxScaler if slip == "range" else preprocessing.StandardScaler)()
        X = scaler.fit_transform(X)
        if slip != "raw new":
            X_new = (scaler.fit_transform if slip == "refit" else scaler.transform)(X_new)
    model = (svm.SVC() if slip == "defaults" else svm.SVC(C=10, gamma=0.1)).fit(X, y)
    return model.predict(X_new) if slip == "classes" else model.decision_function(X_new)


def svc_scores() -> Code:
    """Fit scikit-learn's SVC on standardised features, and return its decision values."""

    def svc_scores(X: Floats, y: Ints, X_new: Floats) -> Floats:
        from sklearn import pipeline, preprocessing, svm

        model = pipeline.make_pipeline(preprocessing.StandardScaler(), svm.SVC(C=10, gamma=0.1))
        return model.fit(X, y).decision_function(X_new)

    def inputs(rng: np.random.Generator) -> tuple[Floats, Ints, Floats]:
        n = rng.integers(4, 10)
        X = (rng.normal(size=(n + 3, 2)) * [2, 30] + [10, 100]).round(1)
        return X[:n], np.arange(n) % 2, X[n:]

    slips = {
        "raw": "The features are not standardised, so the second one decides every distance.",
        "range": "Min-max scaling is sound too, but this γ is meant for standardised features.",
        "raw new": "`X_new` must be standardised too. A pipeline does that for you.",
        "refit": "The scaler was fitted again on `X_new`. Use the training set's statistics.",
        "defaults": "Those are the default hyperparameters. Give `C=10` and `gamma=0.1`.",
        "classes": "Those are the predicted classes. Use `decision_function`.",
    }
    return Code(
        question="Write `svc_scores(X, y, X_new)` with scikit-learn. The features have very "
        "different scales, so prepare them as the chapter advises. Fit an SVM with the RBF kernel, "
        r"$C = 10$ and $\gamma = 0.1$, and return the decision value of each row of `X_new`.",
        reference=svc_scores,
        inputs=inputs,
        mistakes={cause: partial(_svc_scores, slip=slip) for slip, cause in slips.items()},
        hints=[
            "Put `preprocessing.StandardScaler()` before `svm.SVC` in a pipeline.",
            "A pipeline has `decision_function` if its last step has.",
        ],
        worked="The pipeline learns the means and standard deviations from `X`, and applies the "
        "same ones to `X_new`.",
    )


def why_short_weights() -> Explanation:
    """Derive the hard-margin problem from the distance to a line."""
    return Explanation(
        question="Show that, for separable classes, maximising the margin is the same as "
        r"minimising $\frac12 \lVert\mathbf{w}\rVert^2$ subject to $t_i z_i \ge 1$ for every "
        "example. Why may we choose the number 1? What would happen without the conditions?",
        hints=[
            "Start from the distance between a point and the boundary.",
            r"What changes if $\mathbf{w}$ and $w_0$ are both doubled, and what does not?",
        ],
        worked=r"A step of length 1 along $\mathbf{w}$ changes the score by "
        r"$\lVert\mathbf{w}\rVert$, so a correctly classified example is at the distance "
        r"$t_i z_i / \lVert\mathbf{w}\rVert$ from the boundary. Multiplying $\mathbf{w}$ and $w_0$ "
        "by one positive number multiplies every score by it, but leaves the boundary in place. "
        "So we can write any separating boundary with its smallest $t_i z_i$ equal to 1. Then "
        r"every $t_i z_i \ge 1$, and the margin is $1 / \lVert\mathbf{w}\rVert$. This is largest "
        r"when $\frac12 \lVert\mathbf{w}\rVert^2$ is smallest. Without the conditions, the minimum "
        r"would be $\mathbf{w} = 0$, which gives every example the same score.",
        points=[
            r"An example's distance from the boundary is $t z / \lVert\mathbf{w}\rVert$.",
            "Scaling all the weights leaves the boundary, so the smallest $tz$ can be made 1.",
            r"The margin is then $1 / \lVert\mathbf{w}\rVert$, so shorter weights make it wider.",
            r"The conditions keep the examples outside the margin, and rule out $\mathbf{w} = 0$.",
        ],
    )
