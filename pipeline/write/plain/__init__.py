"""The plain composer: a message in the author's own words, with no model."""

from pipeline.write.plain.composer import compose
from pipeline.write.plain.remarks import remarks_on

__all__ = ["compose", "remarks_on"]
