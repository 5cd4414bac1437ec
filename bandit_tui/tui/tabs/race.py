from bandit_tui.drawing.pages import race
from bandit_tui.tui.tabs.tab import STEPPING, Tab


class RaceTab(Tab):
    draw = staticmethod(race.draw)

    @property
    def hints(self) -> dict[str, str]:
        plan = self.viewer.moment.plan
        if len(plan.cursors) < 2:
            return {"race": "race", "choose_alternative": "two worlds"}
        others = {"choose_alternative": "alternative"} if plan.shows_twin else {"race": "racers"}
        return STEPPING | {"seek_difference": "first difference", **others, "shift_seed(1)": "seed"}
