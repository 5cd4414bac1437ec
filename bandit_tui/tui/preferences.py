"""How the app was asked to run."""

from dataclasses import dataclass

from bandit_tui.drawing.glyphs import Charset
from bandit_tui.drawing.palette import Theme
from bandit_tui.tui.pacing import DEFAULT_FPS
from bandit_tui.tui.speeds import DEFAULT_SPEED


@dataclass(frozen=True)
class Preferences:
    charset: Charset = "unicode"
    theme: Theme = "dark"
    fps: float = DEFAULT_FPS
    visitor: bool = False
    """Whether the user is a stranger, who may not reach the host's files."""
    auto_tour: bool = False
    precompile: bool = False
    """Whether to compile and play ahead in spare time."""
    speed: int = DEFAULT_SPEED
