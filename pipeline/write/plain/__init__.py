"""The plain composer: a sendable message in the author's own words, with no model."""

from pipeline.write.plain.composer import compose

__all__ = ["compose"]
