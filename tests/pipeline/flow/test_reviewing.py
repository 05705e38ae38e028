import pytest

from pipeline.steps import Confirm, Edit, RemoveSentence
from tests.fakes.model import PASS, Fault, fail, gate, letter, question, quotes, repairs

RELEASE = """Email customers@example.com a release note
- Shipped dark mode
- Fixed the sync bug
- Raised the free project limit from 3 to 5"""
FIRST, SECOND, THIRD = (
    "We shipped dark mode.",
    "We fixed the sync bug.",
    "We raised the free project limit from 3 to 5.",
)
NO_JOKES = '[[rubrics]]\nname = "no_jokes"\ntext = "No jokes."\nrequired = true'


def release(first=FIRST, second=f"{SECOND} [n3]", third=THIRD):
    return letter(f"Hello,\n\n{first} [n2] {second} {third} [n4]\n\nBest,", "Dark mode")


async def test_a_revision_changes_only_the_sentence_that_was_named(thread, model):
    model.script("write", release(first="We shipped an amazing dark mode."))
    model.script("revise", repairs({2: f"{FIRST} [n2]", 3: "Sync is mended. [n3]"}, {4: "Enjoy!"}))

    turn = await thread.notes(RELEASE)

    assert turn.status == "draft"
    assert f"\n\n{FIRST} {SECOND} {THIRD}\n\n" in thread.body
    assert thread.checked.changes == ('"amazing" removed (unverified superlative)',)
    assert FIRST in model.calls_to("fact_review")[-1].user


async def test_a_certain_fault_is_repaired_before_the_one_review(thread, model):
    model.script("write", release(third=THIRD.replace("5", "6")))
    model.script("revise", repairs({4: f"{THIRD} [n4]"}))

    assert (await thread.notes(RELEASE)).status == "draft"
    (review,) = model.calls_to("fact_review")
    assert THIRD in review.user


WAIVER = "We will waive all late fees."


def clearing(quote, doubt=1):
    return PASS | {"cleared": [{"doubt": doubt, "quote": quote}]}


@pytest.mark.parametrize("invention", [WAIVER, f"{WAIVER} [n3]", "Gartner ranks us highest."])
@pytest.mark.parametrize(
    "review",
    [
        PASS,
        clearing("waive all late fees"),  # the draft's own words
        clearing("the"),
        clearing("sync bug", doubt=7),
        clearing("Fixed the sync bug"),  # a note on another matter
        clearing("customers@example.com"),
    ],
)
async def test_a_doubt_is_not_cleared_without_a_quote_that_bears_on_it(
    thread, model, invention, review
):
    model.script("write", release(third=f"{THIRD} [n4] {invention}"))
    model.script("fact_review", review)

    assert (await thread.notes(RELEASE)).status == "blocked"
    assert model.calls_to("fact_review")[0].given["drafts"]["1"]["doubts"]


@pytest.mark.parametrize(
    "paraphrase",
    [
        "Devices stay consistent with each other again. [n3]",
        "We will keep devices consistent from here onward. [n3]",
        "Your laptop and tablet finally sync dependably overnight.",
    ],
)
async def test_a_quote_of_the_sentences_own_note_clears_it_in_any_words(thread, model, paraphrase):
    def honest(call):
        doubts = call.given["drafts"]["1"]["doubts"]
        return PASS | {"cleared": [{"doubt": int(at), "quote": "Fixed the"} for at in doubts]}

    model.script("write", release(second=paraphrase))
    model.script("fact_review", honest)

    assert (await thread.notes(RELEASE)).status == "draft"


@pytest.mark.local_models
@pytest.mark.parametrize(
    ("sentence", "quote", "status"),
    [
        ("We will miss your cakes.", "gutted", "draft"),
        ("We will cover the removal van.", "gutted", "blocked"),
        ("We'll be happy to keep your desk.", "gutted", "blocked"),
        ("I'll keep you posted.", "last day", "blocked"),
        ("I'll keep you posted.", "jo@example.com", "blocked"),
    ],
)
async def test_politeness_in_the_form_of_a_promise_is_the_reviewers_to_clear(
    start, model, sentence, quote, status
):
    thread = start(DRAFTGATE_LOCAL_MODELS="on")
    model.script("write", letter(f"Hi Jo,\n\nYour last day is March 26. {sentence}\n\nBest,"))
    model.script("gate", gate(context=quotes(3)))
    model.script("fact_review", clearing(quote))

    turn = await thread.notes("Email jo@example.com\n- last day is March 26\n- I'm gutted")

    assert turn.status == status
    assert model.calls_to("fact_review")[0].given["drafts"]["1"]["doubts"]


async def test_a_variant_in_the_house_style_is_taken_before_one_that_needs_a_repair(thread, model):
    hyped = release(first="We shipped an amazing dark mode.")
    model.script("write", lambda call: release() if call.given.get("approach") else hyped)

    assert (await thread.notes(RELEASE)).status == "draft"
    assert len(model.calls_to("fact_review")[0].given["drafts"]) == 1
    assert FIRST in thread.body and not model.calls_to("revise")


async def test_a_dropped_note_is_named_if_the_reviewer_quotes_some_other_sentence(thread, model):
    model.script("write", release(second=""))
    model.script("fact_review", clearing("shipped dark mode"))

    assert (await thread.notes(RELEASE)).status == "draft"
    assert thread.checked.background == ("Fixed the sync bug",)


@pytest.mark.parametrize(
    ("choices", "review"),
    [(["3 days at 420", "Full time at 360"], PASS), ([], clearing("the 3 days one"))],
)
async def test_what_the_author_turned_down_is_not_repaired_in(thread, model, choices, review):
    model.script("gate", gate(questions=[question("Which one?", choices=choices)]))
    model.script("write", letter("Hi Lena,\n\nI accept the offer of 3 days at 420. [n2,3]"))
    model.script("fact_review", review)
    await thread.notes("Email Lena\n- I accept the offer of 3 days at 420 or full time at 360")

    assert (await thread.reply("the 3 days one")).status == "draft"
    assert not model.calls_to("revise") and "360" in thread.checked.background


async def test_with_no_model_the_card_says_that_a_rubric_was_not_checked(start):
    plain = start(NO_JOKES, DRAFTGATE_MODEL="none")
    await plain.notes(RELEASE)
    assert plain.state_of("rubrics") == "not_run"


async def test_a_note_that_the_reviewer_finds_needless_is_named(thread, model):
    model.script("write", release(second=""))
    model.script("fact_review", clearing("the sync bug"))

    assert (await thread.notes(RELEASE)).status == "draft"
    assert thread.checked.background == ("Fixed the sync bug",)


async def test_a_dropped_note_is_put_back(thread, model):
    model.script("write", release(second=""))
    model.script("revise", repairs(additions={2: f"{SECOND} [n3]"}))

    assert (await thread.notes(RELEASE)).status == "draft"
    assert f"{FIRST} {SECOND} {THIRD}" in thread.body


async def test_revision_stops_after_two_rounds_and_blocks(thread, model):
    wrong = iter(THIRD.replace("5", str(limit)) for limit in range(21, 99))
    model.script("write", release(third=next(wrong)))
    model.script("revise", lambda call: repairs({4: f"{next(wrong)} [n4]"}))

    turn = await thread.notes(RELEASE)

    assert (turn.status, len(model.calls_to("revise"))) == ("blocked", 2)
    assert thread.state_of("fact_review") == "passed"  # which cannot overrule a value


async def test_a_faulted_sentence_does_not_pass_by_being_asked_about_again(thread, model):
    model.script("write", release(first="We shipped an amazing dark mode."))
    model.script("fact_review", fail("We fixed", "The notes do not say who."), times=1)
    model.script("revise", repairs({2: f"{FIRST} [n2]"}))

    assert (await thread.notes(RELEASE)).status == "blocked"
    assert [finding.span for finding in thread.checked.findings] == ["We fixed"]
    assert thread.state_of("fact_review") == "failed"


async def test_a_repair_that_breaks_a_fact_is_not_taken(thread, model):
    model.script("write", release(first="We shipped an amazing dark mode."))
    model.script("revise", repairs({2: "We shipped dark mode on May 3. [n2]"}))

    assert (await thread.notes(RELEASE)).status == "draft"
    assert [finding.span for finding in thread.checked.findings] == ["amazing"]


@pytest.mark.parametrize("verdict", ["pass", "PASS.", "PASS, mostly", " PASS", ""])
async def test_only_the_exact_token_is_a_pass(start, model, verdict):
    thread = start(style=NO_JOKES)
    model.script("fact_review", PASS | {"verdict": verdict})
    model.script("rubric", PASS | {"verdict": verdict})

    assert (await thread.notes(RELEASE)).status == "blocked"
    assert (thread.state_of("fact_review"), thread.state_of("style")) == ("failed", "failed")


async def test_a_review_that_did_not_run_is_not_shown_as_passed(start, model):
    thread = start(style=NO_JOKES)
    model.script("fact_review", Fault(429))
    model.script("rubric", "PASS")

    assert (await thread.notes(RELEASE)).status == "draft"
    assert (thread.state_of("fact_review"), thread.state_of("rubrics")) == ("not_run", "not_run")


async def test_the_reviewers_run_at_once_with_one_rubric_each(start, model):
    thread = start(style=f"{NO_JOKES}\n{NO_JOKES.replace('okes', 'argon')}")
    model.latency = lambda call: 0.3 if call.role in ("rubric", "fact_review") else 0

    await thread.notes(RELEASE)

    reviews = model.calls_to("rubric", "fact_review")
    assert len({call.given.get("rubric") for call in reviews}) == len(reviews) == 3
    assert max(call.started for call in reviews) < min(call.finished for call in reviews)


async def test_an_open_style_point_leaves_approve_unless_it_is_required(start, model):
    model.script("rubric", fail("dark mode", "That is a joke."))

    assert (await start(style=NO_JOKES.replace("true", "false")).notes(RELEASE)).status == "draft"

    strict = start(style=NO_JOKES)
    assert (await strict.notes(RELEASE)).status == "blocked"
    edit = Edit(subject="News", body=strict.body.replace("Shipped", "At last, we have"))
    assert (await strict.step(edit)).status == "blocked"
    assert (await strict.step(Confirm(finding=0))).status == "refused"


async def test_a_confirmed_sentence_becomes_the_authors_note(thread, model):
    model.script("write", release(third=f"{THIRD} [n4] It goes live on May 3."))
    assert (await thread.notes(RELEASE)).status == "blocked"
    model.calls.clear()

    turn = await thread.step(Confirm(finding=0))

    assert (turn.status, thread.checked.findings, model.calls) == ("draft", (), [])
    note = thread.work.request.notes[-1]
    assert (note.text, note.origin) == ("It goes live on May 3.", "confirmed")


async def test_confirming_one_finding_leaves_the_reviewers_others_open(thread, model):
    model.script("write", release())
    problems = [fail(words, "Who?")["faults"][0] for words in ("We shipped", "We fixed")]
    model.script("fact_review", PASS | {"verdict": "FAIL", "faults": problems})
    await thread.notes(RELEASE)

    assert (await thread.step(Confirm(finding=0))).status == "blocked"
    assert (await thread.step(Confirm(finding=0))).status == "draft"


async def test_confirming_the_reviewers_verdict_does_not_excuse_a_wrong_value(thread, model):
    model.script("write", release(third=THIRD.replace("5", "6")))
    model.script("fact_review", PASS | {"verdict": "Hmm."})
    await thread.notes(RELEASE)
    kinds = [finding.kind for finding in thread.checked.findings]

    assert (await thread.step(Confirm(finding=kinds.index("fact_review")))).status == "blocked"


async def test_a_confirmed_omission_is_listed_as_left_out(thread, model):
    model.script("write", release(second=""))
    model.script("fact_review", fail("Fixed the sync bug", "It is absent."))
    assert (await thread.notes(RELEASE)).status == "blocked"
    assert len(thread.checked.findings) == 1

    assert (await thread.step(Confirm(finding=0))).status == "draft"
    assert thread.left_out == [("Fixed the sync bug", "removed")]


async def test_removing_the_offending_sentence_unblocks(thread, model):
    model.script("write", release(first="It goes live on May 3. " + FIRST))
    await thread.notes(RELEASE)

    turn = await thread.step(RemoveSentence(sentence=thread.checked.findings[0].sentence))

    assert turn.status == "draft"
    assert thread.body.startswith(f"Hello,\n\n{FIRST}")


@pytest.mark.parametrize("upheld", [[], [1]])
async def test_a_debate_changes_the_draft_only_if_the_judge_agrees(start, model, upheld):
    objection = {"words": "fixed", "reason": "Too curt.", "about": "style"}
    model.script("write", release())
    model.script("challenge", {"objections": [objection]})
    model.script("defend", {"answers": ["It is the author's word."]})
    model.script("ruling", {"upheld": upheld})
    model.script("revise", repairs({3: "We have also fixed the sync bug. [n3]"}))
    thread = start(DRAFTGATE_DEBATE="1", DRAFTGATE_CHALLENGER_MODEL="anthropic:claude-opus-5-6")

    await thread.notes(RELEASE)

    assert ("also" in thread.body) == bool(upheld)
    assert model.calls_to("challenge")[0].body["model"] == "claude-opus-5-6"
    assert model.calls_to("ruling")[0].given["answers"] == ["It is the author's word."]


async def test_anyones_text_gets_a_second_opinion(thread, model):
    source, text = "- Ana pays Lev", "Lev pays Ana."
    model.script("fact_review", fail("Lev pays Ana", "It is the other way round."))

    report = await thread.pipeline.check(source, text, thread.author)

    assert not report.ok
    assert "It is the other way round." in [finding.reason for finding in report.findings]


async def test_the_card_says_who_checked_the_meaning_without_local_models(thread, model):
    def label():
        return next(check.label for check in thread.checked.checks if check.name == "support")

    model.script("write", letter("Hi,\n\nWe have reserved 40 chairs for you.[n2]\n\nBest,"))
    await thread.notes("Email ana@example.com\n- 40 chairs are reserved")
    assert label() == "Meaning checked by the reviewer alone: local models are off"
    model.script("fact_review", Fault(400))
    await thread.notes("Email ana@example.com\n- 40 chairs are reserved")
    assert label().startswith("Meaning not checked")
