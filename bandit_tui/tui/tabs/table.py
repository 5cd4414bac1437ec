from bandit_tui.drawing.pages import table
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area
from bandit_tui.study.session.extras import Extras
from bandit_tui.tui.tabs.tab import STEPPING, Tab


class TableTab(Tab):
    draw = staticmethod(table.draw)

    @property
    def hints(self) -> dict[str, str]:
        switch = {"next_panel": label} if (label := table.other_view(self.viewer.scene)) else {}
        return STEPPING | switch | {"scroll_table(1)": "scroll", "select(1)": "next arm"}

    def extras(self, area: Area, scene: Scene) -> Extras:
        columns, apart = table.visible_columns(scene, area.width, area.height)
        return Extras(table_columns=columns, table_apart=apart)

    def follow_cursor(self) -> None:
        self.viewer.look(scroll=0)

    def action_select_arm(self, arm: int) -> None:
        self.viewer.look(arm=arm, scroll=0)

    def action_scroll_table(self, by: int) -> None:
        if shown := self.viewer.moment.table:
            edge = 1 if by < 0 else shown.snapshot.bandit.horizon
            self.viewer.look(scroll=self.viewer.display.scroll + (0 if edge in shown.columns else by))
