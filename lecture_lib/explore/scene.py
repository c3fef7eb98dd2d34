"""What an explorer's author writes: the controls, what to compute, and what to draw."""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from matplotlib.axes import Axes
from matplotlib.figure import Figure

NATURAL_WIDTH = {"description_width": "initial"}


class Scene:
    """One interactive figure. Subclass it, and show it with `Explorer(scene)`.

    Write `background`, `draw` and `caption`; the rest is optional. The explorer calls the methods
    in the order in which they stand here. An error in one is shown in place of the caption.

    Attributes:
        description: What the picture shows, for readers who cannot see it.
        height: In inches. The width is 10.
        n_steps: Above 1, the explorer has a scrubber. `compute` may change it.
        first_step: Where the scrubber starts.
        wanted_step: `press` and `drag` may set this to move the scrubber.
        seconds_per_step: The pace when playing.
        control_values: The value of each control, by name.

    Example:
        >>> class Power(ll.explore.Scene):
        ...     def controls(self):
        ...         return {"p": ll.explore.slider("power", [1, 2, 3])}
        ...
        ...     def background(self, figure):
        ...         self.ax = figure.subplots(subplot_kw={"xlim": (0, 2), "ylim": (0, 8)})
        ...
        ...     def draw(self, step):
        ...         x = np.linspace(0, 2)
        ...         self.ax.plot(x, x**self.p, color="black")
        ...
        ...     def caption(self, step):
        ...         return f"2 to the power {self.p} is {2**self.p}"
        >>> ll.explore.Explorer(Power()).set(p=3).caption
        '2 to the power 3 is 8'
    """

    description = ""
    height = 4.0
    n_steps = 1
    first_step = 0
    wanted_step: int | None = None
    seconds_per_step = 0.5
    control_values: Mapping[str, Any] = {}

    def controls(self) -> dict[str, widgets.Widget]:
        """Menus, toggles and sliders. Each one's value is kept in the attribute of its name.

        A button calls the method of its name. If the scene already uses the name, as it does
        `label` and `height`, its own attribute stays, and the value is in `control_values` alone.
        """
        return {}

    def compute(self) -> None:
        """Do the slow work for every step. Called when the data or a control changes."""

    def background_key(self) -> Hashable:
        """Everything changeable that `background` uses; it is redrawn only when this differs."""
        return None

    def background(self, figure: Figure) -> None:
        """Make the axes, with their limits, labels and legends. This is slow, and cached."""
        raise NotImplementedError

    def draw(self, step: int) -> None:
        """Add this step's lines, patches and text to the axes. The engine removes them after."""
        raise NotImplementedError

    def caption(self, step: int) -> str:
        """This step's formula and numbers, as plain text."""
        raise NotImplementedError

    def label(self, step: int) -> str:
        """A few words beside the scrubber."""
        return f"step {step} of {self.n_steps - 1}"

    def draw_after_error(self) -> None:
        """What can be drawn when `compute` has failed, so that the user can mend the cause."""

    def press(self, ax: Axes, x: float, y: float) -> bool:
        """The pointer went down at (x, y) of `ax`. Say whether `compute` must run again."""
        return False

    def drag(self, x: float, y: float) -> bool:
        """The pointer moved while down, in the axes where it was pressed. Answer as `press`."""
        return False


def value_setter(scene: Scene, controls: Mapping[str, widgets.Widget]) -> Callable[[], None]:
    """A function that gives the scene its controls' values, and overwrites nothing of its own."""
    valued = {name: c for name, c in controls.items() if not isinstance(c, widgets.Button)}
    taken = [name for name, control in valued.items() if _is_own(scene, name, control.value)]
    for name in taken:
        warnings.warn(
            f"The scene has its own {name!r}, so self.{name} is not the control's value. "
            f"Rename the control, or read self.control_values[{name!r}].",
            stacklevel=3,
        )

    def set_values() -> None:
        scene.control_values = {name: control.value for name, control in valued.items()}
        vars(scene).update({name: valued[name].value for name in valued if name not in taken})

    return set_values


def _is_own(scene: Scene, name: str, value: Any) -> bool:
    """A value in a subclass's body, or one equal to the control's, is only its default."""
    if hasattr(Scene, name) or hasattr(getattr(type(scene), name, None), "__get__"):  # a method
        return True
    value = scene.control_values.get(name, value)  # a scene may be shown twice
    held = vars(scene).get(name, value)
    return not (type(held) is type(value) and held == value)


def menu(label: str, options: Sequence[Any], value: Any = None) -> widgets.Dropdown:
    """A control: a drop-down choice.

    Args:
        label: The words beside it.
        options: The values, or (text, value) pairs.
        value: The one chosen at first; by default, the first.

    Example:
        >>> ll.explore.menu("criterion", [("Gini", "gini"), ("entropy", "gain")]).value
        'gini'
    """
    chosen = {} if value is None else {"value": value}
    layout = {"width": "max-content"}
    return widgets.Dropdown(
        description=label, options=options, style=NATURAL_WIDTH, layout=layout, **chosen
    )


def toggle(label: str, value: bool = False) -> widgets.Checkbox:
    """A control: a tick box.

    Args:
        label: The words beside it.
        value: Whether it is ticked at first.

    Example:
        >>> ll.explore.toggle("standardise").value
        False
    """
    layout = {"width": "max-content"}
    return widgets.Checkbox(value, description=label, indent=False, layout=layout)


def slider(label: str, options: Sequence[Any], value: Any = None) -> widgets.SelectionSlider:
    """A control: a slider that stops at each option.

    Args:
        label: The words beside it.
        options: The values, or (text, value) pairs.
        value: Where it starts; by default, at the first.

    Example:
        >>> ll.explore.slider("k", range(1, 10), 5).value
        5
    """
    chosen = {} if value is None else {"value": value}
    layout = {"width": f"{190 + 9 * len(label)}px"}
    return widgets.SelectionSlider(
        description=label, options=options, style=NATURAL_WIDTH, layout=layout, **chosen
    )


def button(label: str) -> widgets.Button:
    """A control: a button, which calls the scene's method of the control's name.

    Args:
        label: The words on it.

    Example:
        >>> controls = {"shuffle": ll.explore.button("Shuffle")}  # calls scene.shuffle()
    """
    return widgets.Button(description=label, layout={"width": "max-content"})
