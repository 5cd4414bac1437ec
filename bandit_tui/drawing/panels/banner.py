"""The box above the page: a tour's caption, a quiz's question or a game's result."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from bandit_tui.drawing.panels.phrases import unbroken
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.study.lessons.by_hand import result
from bandit_tui.study.lessons.quiz import Quiz
from bandit_tui.study.lessons.tour import Visit
from bandit_tui.support.text import printable

if TYPE_CHECKING:
    from bandit_tui.experiments.compare.sweeps import Outcome


class Banner(NamedTuple):
    title: str
    note: str
    texts: Sequence[Span]
    key: str
    label: str
    action: str


def draw_banner(area: Area, scene: Scene, quoted: "Outcome | None") -> int:
    """Returns the rows it took. `quoted` is the comparison that a caption takes numbers from."""
    plan = scene.moment.plan
    if plan.game:
        return _draw(area, _result(scene)) if plan.game.is_over and plan.round == plan.played else 0
    if plan.quiz:
        return _draw(area, _question(plan.quiz))
    return _draw(area, _caption(plan.visit, plan.has_runs_of_stop, quoted)) if plan.visit else 0


def _result(scene: Scene) -> Banner:
    place, ranking = result(scene.moment.lanes)
    texts = [(place, "text bold"), (printable(ranking), "text")]
    return Banner(
        "Game over",
        "" if scene.snapshot.bandit.setting.seeks_best else "total reward",
        texts,
        "s",
        "new game",
        "shift_seed(1)",
    )


def _question(quiz: Quiz) -> Banner:
    score = f"score {quiz.score}"
    if quiz.is_over:
        text = f"No pull is left to predict. The quiz is over: {quiz.score} right."
        return Banner("Quiz", score, [(text, "text bold")], "z", "stop", "toggle_quiz")
    if quiz.is_open:
        text = f"{quiz.question} Select it with ↑ ↓ and press Enter."
        return Banner("Quiz", score, [(text, "text bold")], "Enter", "answer", "confirm")
    verdict = (quiz.verdict, "good" if quiz.was_right else "bad")
    texts = [verdict if quiz.verdict else ("You have moved on from the question.", "muted")]
    return Banner("Quiz", score, texts, "Enter", "next question", "confirm")


def _caption(visit: Visit, is_of_these_runs: bool, quoted: "Outcome | None") -> Banner:
    caption, question, answer = visit.texts(quoted)
    ink = "text" if is_of_these_runs else "muted"
    # The answer takes the caption's place, so that the page below keeps its room.
    texts = [(question, "note"), (answer, ink)] if visit.answered else [(caption, ink), (question, "note")]
    note = f"stop {visit.number + 1} of {visit.count}" + ("" if is_of_these_runs else ", before your change")
    return Banner("Lesson", note, texts, "e", visit.what_follows, "next_stop")


def _draw(area: Area, banner: Banner) -> int:
    texts = [(unbroken(text), ink) for text, ink in banner.texts if text]
    height = 2 + sum(len(area.wrap(text, 4)) for text, _ in texts)
    area = area.part(height=min(height, area.height // 2))
    inside, y = area.box(banner.title, [(banner.note, "muted")], "accent"), 0
    for text, ink in texts:
        y = inside.paragraph(y, text, ink)
    area.footnote([(banner.key, "accent bold"), (f" {banner.label}", "muted")])
    area.on_click(banner.action)
    return area.height
