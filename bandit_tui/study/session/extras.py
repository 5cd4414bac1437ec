"""Work that no frame waits for: what only some pages show, and the events that lie ahead."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bandit_tui.study.cursor.reward_table import table_window
from bandit_tui.study.cursor.warming import engine_for, studying_seconds
from bandit_tui.study.session.moment import Moment, StudyPlan
from bandit_tui.support.cancel import Cancelled, Reason, Token
from bandit_tui.support.errors import InputError


class Extras(NamedTuple):
    all_values: bool = False
    table_columns: range | None = None
    table_apart: Mapping[int, range] | None = None


def with_extras(moment: Moment, extras: Extras) -> Moment:
    """The same moment if it lacks nothing."""
    cursor, snapshot = moment.plan.cursors[0], moment.lane.snapshot
    columns, apart, table = extras.table_columns, extras.table_apart or {}, moment.table
    is_there = table and (table.columns, table.apart) == (columns, apart)
    if columns and not is_there and columns[-1] <= snapshot.bandit.horizon:
        moment = replace(moment, table=table_window(cursor, snapshot, columns, apart))
    if extras.all_values and moment.all_values is None and any(one.costly for one in snapshot.metrics):
        moment = replace(moment, all_values=cursor.all_values(moment.round))
    return moment


def explore(plan: StudyPlan) -> bool:
    """Compile, and play the first run ahead for a moment. Returns whether that is news for the timeline."""
    for cursor in plan.cursors:
        rounds = cursor.run.scenario.setting.likely_length(cursor.replay.furthest.t)
        engine_for(cursor.replay.furthest, studying_seconds(cursor.run, rounds))
    cursor = plan.cursors[0]
    if plan.played is not None or cursor.seconds_to_explore <= 0:
        return False
    allowance, cursor.seconds_to_explore = cursor.seconds_to_explore, 0.0
    with Token(seconds=allowance) as token, suppress(InputError):
        try:
            # Where runs stop by themselves, the timeline needs the end of each.
            for lane in plan.cursors if cursor.run.scenario.setting.open_ended else [cursor]:
                lane.replay.at(lane.replay.last_playable)
        except Cancelled as cancelled:
            if not cancelled.detail:  # A run that had to be broken off would only stick again.
                cursor.seconds_to_explore = allowance - token.age
            if cancelled.reason is not Reason.OUT_OF_TIME:
                raise
    return True
