from pipeline.author import Voice
from pipeline.style.voice import learn_voice
from pipeline.text.sentences import parse_draft

STIFF = "Dear Tomas,\n\nI hope you are well! We will ship 40 crates.\n\nKind regards,\nMira"
LOOSE = "Hey Tomas,\n\nWe'll ship 40 crates to Northgate.\n\nCheers,\nMira"


def learn(voice, shown, approved):
    return learn_voice(voice, parse_draft(shown), parse_draft(approved))


def test_an_edit_teaches_short_rules():
    voice = learn(Voice(), STIFF, LOOSE)
    assert (voice.greeting, voice.closing) == ("Hey", "Cheers,")
    assert voice.rules == (
        "Use contractions.",
        "No exclamation marks.",
        "Skip opening pleasantries.",
    )
    assert learn(voice, STIFF, LOOSE) == voice


def test_no_word_of_the_message_is_kept():
    voice = learn(Voice(), STIFF, "Northgate Tomas,\n\nPin 4411 is secret.\n\nProject Owl,\nMira")
    assert not any(word in voice.model_dump_json() for word in ("Northgate", "4411", "Owl"))


def test_the_writers_own_habits_are_not_taken_for_the_persons():
    assert learn(Voice(), STIFF, STIFF) == Voice()


def test_a_later_edit_withdraws_what_was_learned():
    voice = learn(learn(Voice(), STIFF, LOOSE), LOOSE, STIFF)
    assert (voice.greeting, voice.closing, voice.rules) == ("Dear", "Kind regards,", ())


def test_what_the_person_wrote_stands():
    theirs = Voice(greeting="Hello", closing="Yours,", rules=("Avoid contractions.", "Be bold."))
    voice = learn(theirs, STIFF, LOOSE)
    assert (voice.greeting, voice.closing) == ("Hello", "Yours,")
    assert voice.rules[:2] == theirs.rules
    assert "Use contractions." not in voice.rules


def test_a_deep_cut_teaches_brevity():
    assert learn(Voice(), "It ships soon. " * 20, "It ships soon.").rules == ("Keep it brief.",)
