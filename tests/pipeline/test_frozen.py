from functools import cached_property

import pytest
from pydantic import ValidationError

from pipeline.frozen import Frozen


class Line(Frozen):
    text: str = ""
    numbers: tuple[int, ...] = ()

    @cached_property
    def words(self):
        return self.text.split()


@pytest.mark.parametrize("change", [{"text": None}, {"numbers": ("many",)}, {"txet": "typo"}])
def test_a_copy_that_could_not_be_read_back_is_refused(change):
    with pytest.raises(ValidationError):
        Line().but(**change)


def test_a_copy_keeps_the_other_fields_and_no_cached_value():
    line = Line(text="one two", numbers=(1, 2))
    assert line.words == ["one", "two"]
    copy = line.but(text="three")
    assert (copy.words, copy.numbers, line.text) == (["three"], (1, 2), "one two")
