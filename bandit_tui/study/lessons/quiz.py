"""Quiz mode: predict the next pull, elimination or commitment."""

from dataclasses import dataclass, replace

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.study.cursor.breakpoints import OnEvent, next_hit
from bandit_tui.study.cursor.cursor import Cursor, Leg
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.cursor.narration import explain_next, explain_not_chosen, narrate
from bandit_tui.support.arrays import Bools

_DECISIONS = (OnEvent(EventKind.ELIMINATION), OnEvent(EventKind.COMMITMENT))
# How far ahead a question looks for a decision, or for a round with anyone awake.
_LOOKAHEAD = 1_000_000


@dataclass(frozen=True)
class Quiz:
    """The score before the question, `start` and `guess` decide all the rest."""

    asked: int = 0
    right: int = 0
    start: int | None = None
    """The round from which the question was looked for; None once the user has moved on from it."""
    guess: int | None = None
    round: int = 0
    """Where the question is put or, once answered, where its answer shows."""
    question: str = ""
    decided_at: int = 0
    """The round of the decision to predict; 0 if the question is about the next pull."""
    verdict: str = ""
    was_right: bool = False

    @property
    def is_open(self) -> bool:
        return bool(self.question) and self.guess is None

    @property
    def is_over(self) -> bool:
        """Whether no pull was left to ask about."""
        return self.start is not None and not self.question

    @property
    def score(self) -> str:
        return f"{self.right} of {self.asked}"

    def skipped(self) -> "Quiz":
        """Moving on gives up an open question, which could then be answered by looking."""
        return self if self.guess is not None else Quiz(self.asked, self.right)


def ask(cursor: Cursor, quiz: Quiz, t: int) -> Quiz:
    """Every other question is about a decision, while one lies ahead that a pull can follow."""
    t = min(t, end := cursor.replay.end)
    fresh = Quiz(quiz.asked, quiz.right, start=t, round=t)
    if quiz.asked % 2 and (hit := next_hit(cursor, _DECISIONS, t, min(end - 1, t + _LOOKAHEAD))):
        commits = cursor.at(hit.round).snapshot.bandit.committed_at == hit.round
        question = "Which arm will it commit to?" if commits else "Which arm goes out next?"
        return replace(fresh, round=t + (hit.round - t) * 3 // 4, question=question, decided_at=hit.round)
    # Questions move on through the run, past the first pulls that anyone can predict.
    t = min(t + t // 3, max(t, end - 1)) if quiz.asked else t
    for stretch in cursor.stretches(t, min(end, t + _LOOKAHEAD)):
        for offset in _can_be_guessed(stretch).nonzero()[0][:1].tolist():
            t = stretch.before.t + offset
            which = (
                "Which arm is pulled"
                if cursor.run.scenario.setting.plays == 1
                else "Which arm is on the slate"
            )
            return replace(fresh, round=t, question=f"{which} in round {t + 1:,}?")
    return fresh


def _can_be_guessed(stretch: Leg) -> Bools:
    """Each round that pulls an arm which is on screen before it, as a new point of a continuum is not."""
    can_be: Bools = np.any(stretch.arms != NOBODY, axis=1)
    if (bandit := stretch.before.bandit).continuum:
        arms, first_pulls = np.unique(stretch.arms[:, 0], return_index=True)
        can_be[first_pulls] = bandit.pulls[arms] > 0
    return can_be


def answer(cursor: Cursor, quiz: Quiz, arm: int) -> Quiz:
    names = cursor.run.scenario.names
    if quiz.decided_at:
        lane = cursor.at(quiz.decided_at)
        decided = [event for event in lane.events_now if OnEvent(event.kind) in _DECISIONS]
        right = arm in [event.arm for event in decided]
        why = f"Round {quiz.decided_at:,}: {narrate(lane).aftermath or decided[0].in_words(names) + '.'}"
    else:
        snapshot = (lane := cursor.at(quiz.round)).snapshot
        pulled, scores = snapshot.next_arm, snapshot.scores
        # Nobody can predict a coin, so an arm that ties with the winner counts, as does the likeliest draw.
        by_chance = snapshot.simulation.policy.drawn_as == "probabilities" and scores[arm] == scores.max()
        by_tie = scores[arm] == scores[pulled] < float("inf") and not snapshot.bandit.first_ties
        right = arm in snapshot.upcoming or bool(snapshot.bandit.awake[arm] and (by_chance or by_tie))
        why = explain_next(lane).text.removeprefix("Next: ")
        why += "" if arm in snapshot.upcoming else f" {names[arm]}? {explain_not_chosen(lane, arm)}"
    return replace(
        quiz,
        guess=arm,
        asked=quiz.asked + 1,
        right=quiz.right + bool(right),
        round=quiz.decided_at or quiz.round,
        verdict=f"{'Right' if right else 'No'}. {why}",
        was_right=right,
    )
