"""All that a page shows of one thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from adapters.ports import Post, ThreadSummary, Transcript
from adapters.web import playback
from adapters.web.pages import digest
from adapters.web.workbench import Workbench, workbench_for


@dataclass(frozen=True)
class Thread:
    id: str
    transcript: Transcript
    posts: list[Post]
    stages: list[str]
    listed: Sequence[ThreadSummary]
    preview: str = ""

    @property
    def path(self) -> str:
        return f"/t/{self.id.removeprefix('web:')}"

    @property
    def is_recording(self) -> bool:
        return self.id == playback.THREAD

    @property
    def title(self) -> str:
        return self.transcript.title

    @property
    def options(self) -> dict[str, object]:
        """What the menus read: the request's settings, however they were given."""
        if (work := self.transcript.work) is None:
            return {}
        return work.request.options.model_dump(exclude_none=True) | {"format": work.request.format}

    @property
    def working(self) -> bool:
        return any(post.card and post.card.kind == "status" for post in self.posts)

    @cached_property
    def stamp(self) -> str:
        shown = [(post.text, post.card) for post in self.posts]
        return digest(shown, self.listed, self.stages, self.preview)

    @property
    def entries(self) -> list[tuple[Post, Workbench | None]]:
        """The last card that shows the latest draft has the workbench."""
        posts = list(filter(_says_something, self.posts))
        entries: list[tuple[Post, Workbench | None]] = [(post, None) for post in posts]
        for index, post in reversed(list(enumerate(posts))):
            if post.card and (workbench := workbench_for(post.card, self.transcript)):
                entries[index] = post, workbench
                break
        return entries


def _says_something(post: Post) -> bool:
    """A chat needs a line in the place of a card that has moved down. A page does not."""
    if (card := post.card) is None:
        return bool(post.text or post.files)
    return card.kind != "earlier" or bool(card.title) or len(card.blocks) > 1
