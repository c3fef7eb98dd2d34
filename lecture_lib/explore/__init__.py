"""Interactive figures. Each runs with no arguments, on its chapter's data."""

from lecture_lib.explore.ch11_playground.scene import playground
from lecture_lib.explore.engine import Explorer
from lecture_lib.explore.scenes.any_model import boundary
from lecture_lib.explore.scenes.choosing_k import knn
from lecture_lib.explore.scenes.curved import bayes_and_logistic
from lecture_lib.explore.scenes.ensembles import boosting, forest
from lecture_lib.explore.scenes.factors import posterior
from lecture_lib.explore.scenes.first_look import new_point
from lecture_lib.explore.scenes.folds import estimate_spread, fold_rows
from lecture_lib.explore.scenes.growing import tree
from lecture_lib.explore.scenes.learning_from_mistakes import perceptron
from lecture_lib.explore.scenes.pruning import post_pruning, pre_pruning
from lecture_lib.explore.scenes.query import neighbor_vote
from lecture_lib.explore.scenes.race import newton_race
from lecture_lib.explore.scenes.regression import one_of_k, outlier
from lecture_lib.explore.scenes.roc import roc_space, roc_steps, score_threshold
from lecture_lib.explore.scenes.rules import rule_conflicts, rule_limits
from lecture_lib.explore.scenes.smooth_step import sigmoid
from lecture_lib.explore.scenes.splitting import impurity, many_values, split_threshold
from lecture_lib.explore.scenes.three_lines import three_models
from lecture_lib.explore.scenes.vote import voting

__all__ = [
    "Explorer",
    "bayes_and_logistic",
    "boosting",
    "boundary",
    "estimate_spread",
    "fold_rows",
    "forest",
    "impurity",
    "knn",
    "many_values",
    "neighbor_vote",
    "new_point",
    "newton_race",
    "one_of_k",
    "outlier",
    "perceptron",
    "playground",
    "post_pruning",
    "posterior",
    "pre_pruning",
    "roc_space",
    "roc_steps",
    "rule_conflicts",
    "rule_limits",
    "score_threshold",
    "sigmoid",
    "split_threshold",
    "three_models",
    "tree",
    "voting",
]
