"""The parts of the penguin table on which the linear models are taught. All return (X, y)."""

from lecture_lib.datasets.bundled import load
from lecture_lib.datasets.generated import Data


def measurements(first: str, second: str, every: int = 1) -> Data:
    """Two measurements and the species, of one in `every` of the penguins that have both."""
    X, species = load("penguins")
    rows = X[[first, second]].dropna().iloc[::every]
    return rows, species[rows.index]


def twenty_gentoos() -> Data:
    """`(X, y)`: body mass in kg and sex of the first ten Gentoos of each sex, lightest first.

    Example:
        >>> X, y = ll.datasets.twenty_gentoos()
        >>> X.shape
        (20, 1)
    """
    X, species = load("penguins")
    rows = X[species == "Gentoo"].dropna().groupby("sex").head(10)
    rows = rows.sort_values("body_mass_g", kind="stable", ignore_index=True)
    return (rows.body_mass_g / 1000).to_frame("body_mass_kg"), rows.sex


def adelie_or_gentoo(first: str = "bill_length_mm", second: str = "bill_depth_mm") -> Data:
    """`(X, y)`: two measurements and the species of the Adelies and Gentoos, in the file's order.

    A penguin that lacks either measurement is left out.

    Args:
        first, second: Columns of `load("penguins")`.

    Example:
        >>> X, y = ll.datasets.adelie_or_gentoo()
        >>> y.value_counts().to_dict()
        {'Adelie': 151, 'Gentoo': 123}
    """
    X, species = measurements(first, second)
    return X[species != "Chinstrap"], species[species != "Chinstrap"]


def adelie_sexes() -> Data:
    """`(X, y)`: bill depth, body mass and sex of the Adelies. The classes overlap.

    Example:
        >>> X, y = ll.datasets.adelie_sexes()
        >>> y.value_counts().sort_index().to_dict()
        {'female': 73, 'male': 73}
    """
    X, species = load("penguins")
    rows = X[species == "Adelie"].dropna()
    return rows[["bill_depth_mm", "body_mass_g"]], rows.sex
