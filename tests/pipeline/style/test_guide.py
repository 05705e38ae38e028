from pathlib import Path

import pytest

from pipeline.author import Voice
from pipeline.errors import UserError
from pipeline.request import Options
from pipeline.style.brief import writing_brief
from pipeline.style.guide import load_style
from pipeline.style.manners import resolve_options
from tests.pipeline.style.making import MIRA, request, style

EXAMPLE = Path(__file__).parents[3] / "examples" / "style.toml"


def test_the_example_loads_over_the_default(monkeypatch):
    monkeypatch.setenv("DRAFTGATE_STYLE", str(EXAMPLE))
    house = load_style()
    assert "circle back" in house.banned
    assert "amazing" in house.superlatives
    assert house.rules_for("release_note").max_words == 500
    assert {"synergy", "various fixes"} <= set(house.rules_for("release_note").banned)
    assert house.types["incident_notice"].outline[0] == "what is affected"
    assert house.lists[0].allows("Mira@example.com")
    assert not house.lists[0].allows("oskar@example.com")
    assert house.senders[0].allows("oskar@example.com")


def test_rubrics_go_by_message_type():
    house = load_style(EXAMPLE)
    required = {rubric.name: rubric.required for rubric in house.rubrics_for("payment_reminder")}
    assert required == {"no_blame": False, "no_legal_threat": True}
    assert "no_legal_threat" not in [rubric.name for rubric in house.rubrics_for("apology")]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('footer = "x"\nbanned = [synergy]', "line 2"),
        ('baned = ["x"]', "`baned` is not a known key"),
        ('banned = "x"', "`banned`: Input should be a valid list"),
        ('banned = ["x", " "]', "`banned.2`"),
        ("max_words = 0", "`max_words`"),
        ('required = ["baned"]', "`required.1`"),
        ('[[rubrics]]\nname = "a"', "`rubrics.1.text` is missing"),
        ('[approval]\ntypes = ["apolgy"]', "`approval.types`: `apolgy` is not a message type"),
        ('[approval]\napprovers = ["ines"]', "`approval.approvers.1`"),
        ('[preferred]\nclient = "customer"\nfooter = "Acme"', "`footer` belongs above"),
        ('[[rubrics]]\nname="a"\ntext="b"\n[[rubrics]]\nname="a"\ntext="c"', "used twice"),
    ],
)
def test_a_mistake_is_named_by_line_or_key(tmp_path, text, named):
    path = tmp_path / "style.toml"
    path.write_text(text)
    with pytest.raises(UserError, match=r"style\.toml") as raised:
        load_style(path)
    assert named in str(raised.value)


def test_a_missing_file_names_the_setting(tmp_path):
    with pytest.raises(UserError, match="DRAFTGATE_STYLE: cannot read"):
        load_style(tmp_path / "none.toml")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    path = tmp_path / "style.toml"
    path.write_text('footer = """Größe\nLtd"""', encoding="utf-8-sig", newline="\r\n")
    assert load_style(path).footer == "Größe\nLtd"


def test_what_was_asked_wins_over_the_preset_and_the_preset_over_the_profile():
    author = MIRA.but(tone="humble")
    assert resolve_options(Options(tone="firm", preset="friendly"), author).tone == "firm"
    assert resolve_options(Options(preset="friendly"), author).tone == "friendly"
    assert resolve_options(Options(), author).tone == "humble"
    assert resolve_options(Options(format="slack"), author).subject is False


def test_the_brief_carries_every_option():
    asked = request("x", tone="urgent but respectful", size="small", audience="the board")
    author = MIRA.but(voice=Voice(greeting="Hey", rules=("No emoji.",)))
    brief = "\n".join(writing_brief(asked, author, load_style(EXAMPLE), "incident_notice"))
    for expected in (
        "urgent but respectful. Put what is needed",
        "At most 90 words",
        "the board",
        'Greet with "Hey". No emoji.',
        "circle back",
        'Write "customer", not "client"',
        "what is affected; since when",
    ):
        assert expected in brief


def test_the_brief_names_a_language_only_where_one_was_asked_for():
    spanish, unsaid = (request("paid", language=language) for language in ("Spanish", None))
    assert "Language: Spanish" in writing_brief(spanish, MIRA, style(), "general")
    assert not any("Language" in line for line in writing_brief(unsaid, MIRA, style(), "general"))
