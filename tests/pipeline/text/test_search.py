from pipeline.text.passages import Passage
from pipeline.text.search import Index

TEXTS = ["We ship the lamps.", "The refunds take 1,400 days.", "The desk is oak.", "返金は十日です"]
INDEX = Index([Passage(text, f"page {at}") for at, text in enumerate(TEXTS, 1)])


def found(query, budget, **more):
    return [passage.text for passage in INDEX.best(query, budget, **more)]


def test_a_rare_word_wins_in_any_of_its_forms():
    assert found("the refund", 30) == found("1400", 99) == [TEXTS[1]]
    assert found("返金について", 99) == [TEXTS[3]]


def test_a_place_can_be_asked_for():
    assert found("page 3", 16) == [TEXTS[2]]


def test_nothing_matches_unless_room_is_to_be_filled():
    assert found("zebra", 999) == []
    assert found("oak", 35, fill=True) == [TEXTS[0], TEXTS[2]]
