"""Dates, times, amounts, counts, ids and links, by meaning rather than by spelling."""

from pipeline.values.find import find_values, remembering_values
from pipeline.values.moments import find_moment
from pipeline.values.value import Value, same_value

__all__ = ["Value", "find_moment", "find_values", "remembering_values", "same_value"]
