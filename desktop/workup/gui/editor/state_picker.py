"""States to tick, under their variables."""

from collections.abc import Iterable, Mapping

from workup.gui.widgets.picker import Picker
from workup.model.network import Variable

_JOINT = "\0"


class StatePicker(Picker):
    def __init__(self, variables: Iterable[Variable], ticked: Mapping[str, tuple[str, ...]]) -> None:
        super().__init__("states")
        place = {name: index for index, name in enumerate(ticked)}
        # The ticked ones lead and keep their order, which settles ties.
        ordered = sorted(variables, key=lambda variable: place.get(variable.name, len(place)))
        states = [
            (v.name + _JOINT + state, text, v.label)
            for v in ordered
            for state, text in zip(v.states, v.state_labels, strict=True)
        ]
        self.offer(
            states,
            {name + _JOINT + state for name, chosen in ticked.items() for state in chosen},
            folded=True,
        )
        self.all.hide()

    def states(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for name, _, state in (key.partition(_JOINT) for key in self.ticked()):
            found[name] = (*found.get(name, ()), state)
        return found
