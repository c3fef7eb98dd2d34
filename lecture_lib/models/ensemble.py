"""What every ensemble shares: asking members of any kind, and adding up their votes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lecture_lib.inputs import Column, Floats, Ints, Labels, Table
from lecture_lib.models.base import Classifier, NotFittedError, likeliest
from lecture_lib.models.members import Poll, Trainer


class Ensemble(Classifier):
    """A weighted vote of fitted members, or base learners, which need only `fit` and `predict`.

    Members are copies of the models given. They get copies of the table as it came, with its text
    and missing values, and the real labels. Rows of one class give a member that always says it.

    Attributes:
        members_: The fitted members.
        says_: Each member's vote weight, α.
    """

    needs_numbers = False  # that is for the members to say: they get the table as it came
    members_: list[Any]
    says_: Floats

    def predict_proba(self, X: Table) -> Floats:
        """(n, K): each class's proportion of the vote, which is not a calibrated probability."""
        tally = sum(alpha * ballot for ballot, alpha in zip(self._ballots(X), self.says_))
        return tally / self.says_.sum()

    def predict(self, X: Table) -> Labels:
        """The class with the most votes; of equals, the first in `classes_`."""
        best = likeliest(self.predict_proba(X))
        return self.classes_[best]

    def staged_predict(self, X: Table) -> Iterator[Labels]:
        """What the first member predicts, then the first two together, and so on."""
        tally: Any = 0
        for ballot, alpha in zip(self._ballots(X), self.says_):
            tally = tally + alpha * ballot
            yield self.classes_[likeliest(tally)]

    def _ballots(self, X: Table) -> Iterator[Floats]:
        """Each member's (n, K) votes."""
        self._require_fit()
        return self.poll_.ballots(self.members_, self.poll_.read(X))

    def _start(self, X: Table, y: Column) -> tuple[Floats, Ints]:
        """Read the training set, and begin with no members."""
        self.members_, self.says_ = [], np.empty(0)
        values, codes = self._read_training(X, y)
        self.poll_ = Poll(self.columns_, self.classes_, type(self).__name__)
        return values, codes

    def _trainer(self, model: Any, X: Table, y: Column, rng: np.random.Generator) -> Any:
        """Start, and get ready to fit many copies of `model`: a `Trainer`.

        A model's class may name a quicker one. Its subclasses, which may fit otherwise, do not
        inherit that.
        """
        values, codes = self._start(X, y)
        if "_quick_trainer" not in vars(type(model)):
            return Trainer(model, X, codes, self.poll_, rng)
        trainer = model._quick_trainer(model, values, codes, self.poll_)
        self.poll_ = trainer.poll
        return trainer

    def _require_fit(self) -> None:
        if not len(getattr(self, "says_", [])):  # a fit that a member broke off leaves none
            raise NotFittedError(f"{type(self).__name__} is not fitted yet. Call fit first.")
