"""One request with a model's recorded replies, through the real pipeline and the real cards.

It has no store, mailer or channel, so it keeps nothing and can send nothing.
"""

from collections.abc import Callable
from importlib.resources import files

from adapters.events import Message, Person, Place
from adapters.ports import Post, Transcript
from bot.conversation.decide import decide
from bot.domain.effects import Advance, Show
from bot.domain.events import Drafted, Event
from bot.domain.situation import Policy, Situation
from bot.domain.state import Profile
from pipeline.checks.facts import FactChecker
from pipeline.models.settings import ModelSettings
from pipeline.recording import Recording, Replay
from pipeline.run import Pipeline
from pipeline.style.guide import Style
from pipeline.style.manners import bundled
from pipeline.style.scores import Weights
from pipeline.trace import step_span

_ID = "recording"
_AUTHOR = "web:recording"  # alone, as in the web chat and the terminal


def recording() -> Recording:
    return Recording.model_validate_json(
        (files(__package__) / "recorded_example.json").read_text("utf-8")
    )


async def play(
    checker: FactChecker,
    on_change: Callable[[Transcript], None],
    on_preview: Callable[[str], None] | None,
) -> None:
    recorded = recording()
    pipeline, author = _as_recorded(checker, recorded), recorded.author
    person = Person(id=_AUTHOR, name=author.name, timezone=author.timezone, standing="member")
    policy, now = Policy(model=pipeline.model_label), author.now
    situation = Situation(now=now, policy=policy, profile=Profile(person=person))
    posts = {"": Post(id=_ID, at=now, text=recorded.notes)}
    event: Event | None = Message(
        key=_ID, at=now, actor=person, place=Place(thread=_ID), message_id=_ID, text=recorded.notes
    )
    transcript = Transcript()
    while event:
        decision, event = decide(situation, event), None
        conversation = decision.conversation
        assert conversation is not None
        situation = situation.but(conversation=conversation, profile=decision.profile)
        shows = (effect for effect in decision.effects if isinstance(effect, Show))
        posts |= {show.card_id: Post(id=show.card_id, at=now, card=show.card) for show in shows}
        transcript = transcript.but(
            conversation=conversation.id,
            title=conversation.title,
            posts=tuple(posts.values()),
            versions=conversation.versions,
            work=conversation.work,
        )
        on_change(transcript)
        for job in (effect for effect in decision.effects if isinstance(effect, Advance)):
            turn = await pipeline.advance(None, job.step, author, on_preview=on_preview)
            transcript = transcript.but(traces=((step_span(job.step), *turn.trace),))
            event = Drafted(
                key=_ID,
                at=now,
                owner=_AUTHOR,
                conversation=conversation.id,
                serial=job.serial,
                turn=turn,
            )


def _as_recorded(checker: FactChecker, recorded: Recording) -> Pipeline:
    """A team's own style or settings would lead to calls that were not recorded."""
    style = Style.model_validate(bundled("default.toml"))
    weights = Weights.model_validate(bundled("weights.toml"))
    settings = ModelSettings.model_construct()
    return Pipeline(style, weights, checker, settings, Replay(recorded).models())
