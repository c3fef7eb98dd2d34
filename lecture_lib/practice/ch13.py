"""Exercises for chapter 13: neural networks."""

import math
import warnings
from functools import partial

import numpy as np
from scipy.special import expit

from lecture_lib import datasets
from lecture_lib.inputs import Floats, Ints
from lecture_lib.models.neural_network import NeuralNetwork
from lecture_lib.practice.exercise import Choice, Code, Experiment, Explanation, Hint, Part, Problem
from lecture_lib.practice.feedback import markdown_table, vector

NO_INTERCEPTS = "Every hidden unit and every output unit also has an intercept."


def count_parameters(seed: int = 0) -> Problem:
    """The number of a network's parameters, and of its updates in training."""
    rng = np.random.default_rng(seed)
    d, M, K = (int(rng.choice(sizes)) for sizes in [(12, 20, 30, 64), (8, 16, 25, 50), (3, 5, 10)])
    n, size, epochs = 100 * int(rng.integers(3, 16)) + 50, int(rng.choice([32, 64])), 20
    batches, total = math.ceil(n / size), (d + 1) * M + (M + 1) * K
    return Problem(
        question=f"A network has {d} inputs, one hidden layer of {M} units, and a softmax output "
        f"for {K} classes. It is trained on {n:,} examples for {epochs} epochs, in mini-batches of "
        f"{size}; the last batch of an epoch is smaller. Find the number of its parameters "
        "(`parameters`), and how many times each is updated (`updates`).",
        parts={
            "parameters": Part(
                total,
                {
                    NO_INTERCEPTS: total - M - K,
                    "The output units have intercepts too.": total - K,
                    "Softmax needs an output unit for each class.": (d + 1) * M + M + 1,
                    "Each unit has its own intercept, not each layer.": total - M - K + 2,
                },
            ),
            "updates": Part(
                epochs * batches,
                {
                    "There is an update after each mini-batch, not only after each epoch.": epochs,
                    "A whole mini-batch makes one update.": epochs * n,
                    "The last, smaller batch makes an update too.": epochs * (n // size),
                    "That is for one epoch.": batches,
                },
            ),
        },
        hints=[
            Hint("A unit has a weight for each of its inputs, and an intercept.", "parameters"),
            Hint("Count the mini-batches in one epoch, rounding up.", "updates"),
        ],
        worked=rf"The hidden layer has $({d} + 1) \times {M}$ parameters and the output layer "
        rf"$({M} + 1) \times {K}$, which makes {total:,}. An epoch has {n // size} full batches "
        rf"and a smaller one: in all, ${epochs} \times {batches} = {epochs * batches}$ updates.",
    )


def forward_pass(seed: int = 0) -> Problem:
    """A forward pass through two tanh units, as far as the log loss."""
    rng, a, z = np.random.default_rng(seed), np.zeros(2), 0.0
    while not (abs(a).min() > 0.2 and abs(a).max() < 1.6 and 0.3 < abs(z) < 2):
        x, W = rng.choice([-2, -1, 1, 2], 2), rng.choice([-1, -0.5, -0.25, 0.25, 0.5, 1], (2, 2))
        b, v = rng.choice([-1, -0.5, 0.5, 1], 2), rng.choice([-2, -1, 1, 2], 2)
        a, c, y = b + x @ W, rng.choice([-0.5, 0.5]), int(rng.integers(2))
        h = np.tanh(a)
        z = c + v @ h
    p = expit(z)
    true = p if y else 1 - p
    rows = [[m + 1, *(f"{value:g}" for value in [b[m], *W[:, m], v[m]])] for m in range(2)]
    table = markdown_table(["hidden unit $m$", "$b_m$", "$w_{1m}$", "$w_{2m}$", "$v_m$"], rows)
    return Problem(
        question="A network has two hidden units with the tanh activation, and a sigmoid output "
        f"whose intercept is $c = {c:g}$.\n\n{table}\n\nFor the example ${vector(x)}$ with the "
        f"label $y = {y}$, find the outputs of the two hidden units (`h`), the probability of "
        "class 1 (`p`), and the log loss (`loss`). Keep four decimals as you work.",
        how_to_type="Give the hidden outputs as a list.",
        parts={
            "h": Part(
                h.tolist(),
                {
                    "Those are the scores. Put each through tanh.": a.tolist(),
                    "That is the sigmoid. These hidden units use tanh.": expit(a).tolist(),
                    "Add each unit's intercept before tanh.": np.tanh(a - b).tolist(),
                    "That is tan. Use the hyperbolic tangent, tanh.": np.tan(a).tolist(),
                },
            ),
            "p": Part(
                p,
                {
                    "That is the output's score. Put it through the sigmoid.": z,
                    "The output unit has an intercept too.": expit(z - c),
                    "That belongs to class 0. Check the sign in the exponent.": 1 - p,
                    "The output unit reads $h$, not the scores $a$.": expit(c + v @ a),
                },
            ),
            "loss": Part(
                -np.log(true),
                {
                    "Use the probability of the true class.": -np.log(1 - true),
                    "That logarithm is to base 10. Use the natural one, ln.": -np.log10(true),
                    "That is the log-likelihood. The loss is its negative.": np.log(true),
                },
            ),
        },
        follows={"p": lambda h: expit(c + v @ h), "loss": lambda p: -np.log(p if y else 1 - p)},
        hints=[
            Hint(r"$h_m = \tanh(b_m + w_{1m} x_1 + w_{2m} x_2)$.", "h"),
            Hint(r"$z = c + v_1 h_1 + v_2 h_2$, and $p = 1 / (1 + e^{-z})$.", "p"),
            Hint(r"The loss is $-\ln p$ if $y = 1$, and $-\ln(1 - p)$ if $y = 0$.", "loss"),
        ],
        worked=f"The hidden scores are $a = {vector(a)}$, so $h = {vector(h)}$. Then "
        rf"$z = {z:.4f}$ and $p = \sigma(z) = {p:.4f}$. The true class has the probability "
        rf"{true:.4f}, so $L = -\ln {true:.4f} = {-np.log(true):.4f}$.",
    )


def backward_pass(seed: int = 0) -> Problem:
    """Backpropagation through one tanh unit, and the update of a weight."""
    rng = np.random.default_rng(seed)
    x, w, v = (rng.choice(values) for values in [(-3, -2, 2, 3), (-0.5, 0.5, 1), (-2, 1.5, 2, 3)])
    h, p = rng.choice([-0.8, -0.6, -0.5, 0.4, 0.5, 0.6]), rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    y, rate = int(rng.integers(2)), rng.choice([0.1, 0.2, 0.5])
    delta = p - y
    hidden = delta * v * (1 - h**2)
    return Problem(
        question=f"A network has tanh hidden units, a sigmoid output and the log loss. An input "
        f"$x = {x}$ reaches one hidden unit by the weight $w = {w:g}$, and that unit reaches the "
        f"output by the weight $v = {v:g}$. On an example with the label $y = {y}$, the forward "
        f"pass gives this unit the output $h = {h}$, and ends with $p = {p}$.\n\nFind the "
        "derivative of the loss with respect to the output's score (`delta`), with respect to $v$ "
        "(`by_v`), and with respect to the hidden unit's score (`hidden_delta`). Then find $w$ "
        rf"after one step of gradient descent with $\eta = {rate}$ (`new_w`).",
        parts={
            "delta": Part(
                delta,
                {
                    "That is $y - p$, for the log-likelihood. The loss has $p - y$.": -delta,
                    "With the log loss, the sigmoid's slope cancels.": delta * p * (1 - p),
                },
            ),
            "by_v": Part(
                delta * h,
                {
                    "The input that $v$ multiplies is $h$, not $x$.": delta * x,
                    "Multiply by the weight's input, not by the weight.": delta * v,
                },
            ),
            "hidden_delta": Part(
                hidden,
                {
                    "Multiply by the slope of tanh, $1 - h^2$.": delta * v,
                    "The error passes back through the weight $v$.": hidden / v,
                    "$h(1 - h)$ is the slope of a sigmoid, not of tanh.": delta * v * h * (1 - h),
                    "$h$ has been through tanh already.": delta * v * (1 - np.tanh(h) ** 2),
                },
            ),
            "new_w": Part(
                w - rate * hidden * x,
                {
                    "Descent subtracts the derivative.": w + rate * hidden * x,
                    "The derivative for $w$ has its input $x$ as a factor.": w - rate * hidden,
                    "Multiply the derivative by the learning rate.": w - hidden * x,
                },
            ),
        },
        follows={
            "by_v": lambda delta: delta * h,
            "hidden_delta": lambda delta: delta * v * (1 - h**2),
            "new_w": lambda hidden_delta: w - rate * hidden_delta * x,
        },
        hints=[
            Hint(r"As in logistic regression, $\delta = p - y$.", "delta"),
            Hint(r"A weight's derivative is its input times the next unit's $\delta$.", "by_v"),
            Hint(r"Multiply $\delta$ by $v$, and by the slope of tanh.", "hidden_delta"),
            Hint(r"$\partial L / \partial w$ is $x$ times the hidden unit's $\delta$.", "new_w"),
        ],
        worked=rf"$\delta = {p} - {y} = {delta:.4g}$, and $\partial L / \partial v = \delta h = "
        rf"{delta * h:.4g}$. The hidden unit gets $\delta v (1 - h^2) = {hidden:.4g}$. Multiplied "
        rf"by $x$, that is $\partial L / \partial w = {hidden * x:.4g}$. So the new weight is "
        rf"${w:g} - {rate} \times ({hidden * x:.4g}) = {w - rate * hidden * x:.4g}$.",
    )


def without_activation() -> Choice:
    """What a network can learn with no activation function."""
    return Choice(
        question="A network has 100 hidden units with no activation function, and a sigmoid "
        "output. Which decision boundaries can it learn on two features?",
        options={
            "Any curve, if it is trained for long enough.": "Training only chooses among the "
            "functions that the model can express, and all of these have a linear score.",
            "Up to 100 straight pieces, joined together.": "Straight pieces come from ReLU, which "
            "bends at 0. With no activation function nothing bends.",
            "Only one straight line across the plane.": "A weighted sum of linear functions is "
            "linear, so this is logistic regression with more parameters.",
            "Only curves with the shape of the sigmoid.": "The sigmoid shapes the probability. "
            "The boundary is where the score is 0, whatever is done to the score afterwards.",
        },
        answer="c",
        hints=["Put $h_m = b_m + w_{1m} x_1 + w_{2m} x_2$ into the output's score, and simplify."],
    )


def equal_start() -> Choice:
    """What happens when all the weights start equal."""
    return Choice(
        question="Every parameter of a network with 20 hidden units starts at 0.1. It is trained "
        "on shuffled mini-batches. What happens to the hidden units?",
        options={
            "They change, but remain copies of each other.": "Equal units get equal gradients "
            "from every example, so the network acts as if it had one hidden unit.",
            "They never change, since the gradient is zero.": "The gradient is not zero. The "
            "trouble is that it is the same for every unit.",
            "They soon differ, because of the shuffling.": "Every unit sees the same mini-batch "
            "at the same time, so shuffling cannot make them differ.",
            "They all reach the best weights, but slowly.": "Logistic regression can start "
            "anywhere. Hidden units must start differently to learn different things.",
        },
        answer="a",
        hints=[r"Compare $\delta_1$ with $\delta_2$ when $v_1 = v_2$ and $h_1 = h_2$."],
    )


def when_to_stop() -> Choice:
    """Which epoch's weights early stopping keeps."""
    return Choice(
        question="A network is trained for 200 epochs. Its training loss is lowest at epoch 200, "
        "its validation loss at epoch 30, and its test loss at epoch 45. Its training accuracy "
        "first reaches 100% at epoch 90. Which weights should be kept?",
        options={
            "Those of epoch 200.": "The training loss also falls when the network memorises "
            "noise, so it cannot say when to stop.",
            "Those of epoch 45.": "The epoch is a hyperparameter. If the test set chooses it, the "
            "test result is no longer a fair estimate.",
            "Those of epoch 90.": "Perfect training accuracy says nothing about new examples, and "
            "the validation loss is past its lowest by then.",
            "Those of epoch 30.": "Early stopping keeps the weights with the lowest loss on the "
            "validation set, and leaves the test set unused.",
        },
        answer="d",
        hints=["Which of the three sets is there for making choices?"],
    )


def large_inputs() -> Choice:
    """Why unscaled features stop a tanh network from learning."""
    return Choice(
        question="A network with tanh units and the usual random start is given a feature whose "
        "values are in the thousands. It learns almost nothing. What is the main reason?",
        options={
            "Its hidden outputs become far too large.": "The output of tanh stays between −1 and "
            "1, however large its score is.",
            "Its hidden units are where tanh is flat.": "Large scores give $h = \\pm 1$ and a "
            "slope of 0 for almost every example, so no useful gradient passes back.",
            "No weights exist that fit such a feature.": "Weights a thousand times smaller would "
            "fit it. Gradient descent does not find them from this start.",
            "It overfits the feature with large values.": "Overfitting means doing well on the "
            "training set. This network does badly there too.",
        },
        answer="b",
        hints=["What is $1 - h^2$ when the score is 500?"],
    )


def unlucky_starts(seed: int = 0) -> Experiment:
    """Count the random starts from which a small network fails to learn XOR."""
    X, y = datasets.xor(40, random_state=seed)

    def failures(hidden: int) -> int:
        models = (NeuralNetwork(hidden, max_epochs=300, random_state=s) for s in range(8))
        return sum(model.fit(X, y).score(X, y) < 0.9 for model in models)

    counts = {"two": failures(2), "eight": failures(8)}
    successes = "That counts the starts that succeed."
    return Experiment(
        question=f"Make `X, y = ll.datasets.xor(40, random_state={seed})`. Fit "
        "`ll.NeuralNetwork(hidden=2, max_epochs=300, random_state=s)` for each `s` from 0 to 7. "
        "How many of these networks have a training accuracy below 0.9 (`two`)? How many with "
        "`hidden=8` (`eight`)?",
        parts={name: Part(count, {successes: 8 - count}) for name, count in counts.items()},
        hints=["Loop over `range(8)`, and count how often `model.score(X, y) < 0.9`."],
        worked=f"With two hidden units {counts['two']} starts fail, and with eight "
        f"{counts['eight']}. Two units can express XOR, but only if both find their place. Among "
        "eight, some usually start near enough to a useful place.",
    )


def _relu_network(X: Floats, y: Ints, X_new: Floats, slip: str = "") -> Ints:
    """The exercise's learner with one slip."""
    W = np.random.default_rng(0).normal(size=(X.shape[1], 8))
    b, v, c = np.zeros(8), np.zeros(8), 0.0
    sign = -1 if slip == "ascent" else 1
    for _ in range(60):
        H = np.maximum(0, X @ W + b)
        out = sign * (expit(H @ v + c) - y) / (1 if slip == "sum" else len(X))
        slope = {"no slope": 1, "tanh": 1 - H**2}.get(slip, H > 0)
        hidden = np.outer(out, v - H.T @ out if slip == "new v" else v) * slope
        W, b, v, c = W - X.T @ hidden, b - hidden.sum(axis=0), v - H.T @ out, c - out.sum()
    return (np.maximum(0, X_new @ W + b) @ v + c > 0).astype(int)


def relu_network() -> Code:
    """Write a whole network with ReLU units."""

    def relu_network(X: Floats, y: Ints, X_new: Floats) -> Ints:
        W = np.random.default_rng(0).normal(size=(X.shape[1], 8))
        b, v, c = np.zeros(8), np.zeros(8), 0.0
        for _ in range(60):
            H = np.maximum(0, X @ W + b)
            p = 1 / (1 + np.exp(-(H @ v + c)))
            delta_out = (p - y) / len(X)
            delta = np.outer(delta_out, v) * (H > 0)
            W, b = W - X.T @ delta, b - delta.sum(axis=0)
            v, c = v - H.T @ delta_out, c - delta_out.sum()
        return (np.maximum(0, X_new @ W + b) @ v + c > 0).astype(int)

    def inputs(rng: np.random.Generator) -> tuple[Floats, Ints, Floats]:
        n = rng.integers(4, 16)
        X = rng.uniform(-1.5, 1.5, (n + n**2 // 3, 2)).round(1)
        return X[:n], rng.permutation(np.arange(n) % 2), X[n:]

    slips = {
        "tanh": "`1 - H**2` is the slope of tanh. ReLU's is 1 where `H > 0`, and otherwise 0.",
        "no slope": "Multiply the hidden error terms by the slope of ReLU, `H > 0`.",
        "new v": "`v` was updated too early. Compute every gradient before changing any weight.",
        "sum": "That is the gradient of the total loss. For the mean, divide by `len(X)`.",
        "ascent": "That climbs the loss. Subtract the gradient, with `p - y` as the error term.",
    }
    return Code(
        question="Write `relu_network(X, y, X_new)`: a network of 8 hidden units with the ReLU "
        "activation, for labels 0 and 1. Start from "
        "`W = np.random.default_rng(0).normal(size=(X.shape[1], 8))`, with `b`, `v` and `c` all "
        r"zero. Make 60 gradient steps with $\eta = 1$ on the mean log loss of the whole "
        "training set. Return the predicted class of each row of `X_new`.",
        reference=relu_network,
        inputs=inputs,
        mistakes={cause: partial(_relu_network, slip=slip) for slip, cause in slips.items()},
        hints=[
            "ReLU is `np.maximum(0, a)`. Use it when you predict, too.",
            "There are no mini-batches. For the mean loss, divide `p - y` by `len(X)`.",
            "The hidden error terms are `np.outer(delta_out, v) * (H > 0)`.",
        ],
        worked="Only the activation function and its slope differ from a tanh network. A ReLU "
        "unit is linear on each side of its line, so the boundary is made of straight pieces. "
        "Here `v` may start at zero, because the random `W` already makes the units differ.",
    )


def mlp_on_wine(seed: int = 0) -> Experiment:
    """Fit scikit-learn's MLPClassifier in a pipeline, and count its parameters."""
    from sklearn import model_selection, neural_network, pipeline, preprocessing

    X, y = datasets.load("wine")
    X_train, X_test, y_train, y_test = model_selection.train_test_split(
        X, y, test_size=0.5, stratify=y, random_state=seed
    )
    network = neural_network.MLPClassifier([6], learning_rate_init=0.05, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # on raw features it may not converge
        raw = network.fit(X_train, y_train).score(X_test, y_test)
    model = pipeline.make_pipeline(preprocessing.StandardScaler(), network).fit(X_train, y_train)
    accuracy = model.score(X_test, y_test)
    weights, intercepts = (sum(map(np.size, a)) for a in (network.coefs_, network.intercepts_))
    return Experiment(
        question='Read `ll.datasets.path("wine")` with pandas; the label is the last column. Split '
        f"it with `train_test_split(X, y, test_size=0.5, stratify=y, random_state={seed})`. "
        "Prepare the features as a network needs, and fit an `MLPClassifier` with one hidden layer "
        "of 6 units, `learning_rate_init=0.05` and `random_state=0`. Leave its other "
        "settings at their defaults.\n\nWhat is its test `accuracy`? How many `parameters` has it?",
        parts={
            "accuracy": Part(
                accuracy,
                {
                    "The features are not standardised. Put a `StandardScaler` first.": raw,
                    "That is on the training set.": model.score(X_train, y_train),
                },
                form="proportion",
            ),
            "parameters": Part(
                weights + intercepts,
                {
                    "`coefs_` holds only the weights. Add those in `intercepts_`.": weights,
                    "That is for the default of 100 units. Give `hidden_layer_sizes=[6]`.": 1703,
                },
            ),
        },
        hints=[
            Hint("Use `make_pipeline(StandardScaler(), MLPClassifier(...))`.", "accuracy"),
            Hint("`model[-1].coefs_` and `model[-1].intercepts_` list arrays.", "parameters"),
        ],
        worked=f"With a `StandardScaler` in the pipeline, the test accuracy is {accuracy:.3f}. "
        r"There are 13 features and 3 classes, so the network has $(13 + 1) \times 6 + (6 + 1) "
        rf"\times 3 = {weights + intercepts}$ parameters.",
    )


def derive_backpropagation() -> Explanation:
    """Derive the gradient of a hidden weight, with sigmoid hidden units."""
    return Explanation(
        question=r"A network has sigmoid hidden units, $h_m = \sigma(a_m)$ with "
        r"$a_m = b_m + \sum_j w_{jm} x_j$, and the output $p = \sigma(z)$ with "
        r"$z = c + \sum_m v_m h_m$. Derive $\partial L / \partial w_{jm}$ for the log loss of one "
        "example. Use your formula to explain why a unit with a very large $a_m$ hardly learns.",
        hints=[
            "Follow the path from the weight to the loss: $w_{jm}$, $a_m$, $h_m$, $z$, $L$.",
            r"The slope of the sigmoid is $\sigma (1 - \sigma)$.",
        ],
        worked="The weight affects the loss only through $a_m$, then $h_m$, then $z$. By the chain "
        "rule, we multiply the four derivatives along that path. From logistic regression, "
        r"$\partial L / \partial z = p - y$. Next, $\partial z / \partial h_m = v_m$, "
        r"$\partial h_m / \partial a_m = h_m (1 - h_m)$ and $\partial a_m / \partial w_{jm} = x_j$."
        r" So $$\frac{\partial L}{\partial w_{jm}} = (p - y) \, v_m \, h_m (1 - h_m) \, x_j.$$ "
        "If $a_m$ is very large, $h_m$ is almost 1 and $h_m (1 - h_m)$ is almost 0. The unit's "
        "weights then hardly change, even when the prediction is incorrect.",
        points=[
            "The chain rule multiplies the derivatives along $w_{jm}$, $a_m$, $h_m$, $z$, $L$.",
            r"$\partial L / \partial z = p - y$.",
            "The other factors are $v_m$, the sigmoid's slope $h_m (1 - h_m)$, and $x_j$.",
            "A saturated unit has a slope near 0, which makes the whole product near 0.",
        ],
    )
