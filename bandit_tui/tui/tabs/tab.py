"""What every tab is, and what its keys do unless it says otherwise."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from bandit_tui.drawing.scene import Scene, nearest
from bandit_tui.drawing.sheet import Area
from bandit_tui.study.session.extras import Extras
from bandit_tui.tui.actions import Reply

if TYPE_CHECKING:
    from bandit_tui.tui.tabs.experiment import Experiment
    from bandit_tui.tui.viewer import Viewer

STEPPING = {"step(1)": "step", "step(-1)": "back", "toggle_play": "play"}


class Tab:
    """While it shows, its `action_` methods take the place of any others of the same name."""

    has_timeline = True

    def __init__(self, viewer: "Viewer", name: str) -> None:
        self.viewer, self.name = viewer, name

    @property
    def hints(self) -> Mapping[str, str]:
        """A label for each of the calls that matter most here."""
        return STEPPING

    def draw(self, area: Area, scene: Scene) -> None:
        raise NotImplementedError

    def extras(self, area: Area, scene: Scene) -> Extras:
        """What it shows that a moment does not have by default."""
        return Extras()

    def wanted(self) -> "Experiment[Any] | None":
        """Work of its own that it shows."""
        return None

    def status(self, playback: str) -> str:
        return playback

    def leave(self) -> None:
        """Stop any animation."""

    def follow_cursor(self) -> None:
        """The round or the run has changed, so let go of any position that was chosen for the old one."""

    def interrupt(self) -> bool:
        """Whether Esc found something to stop."""
        return False

    def action_open(self) -> Reply:
        """Enter, when no game or quiz takes it."""
        return None

    def action_next_panel(self) -> None:
        self.viewer.look(panel=self.viewer.display.panel + 1)

    def action_select(self, by: int) -> None:
        scene = self.viewer.scene
        # The first press only takes hold of the arm that was being followed.
        step = by if scene.display.arm is not None or abs(by) > 1 else 0
        self.action_select_arm(int(scene.order[nearest(scene.place + step, len(scene.order))]))

    def action_select_share(self, share: float) -> None:
        order = self.viewer.scene.order
        self.action_select_arm(int(order[round(share * (len(order) - 1))]))

    def action_select_arm(self, arm: int) -> None:
        self.viewer.look(arm=arm)
