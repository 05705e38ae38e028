import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.text.sentences import detect_language, parse_draft, peel_subject, split_sentences


def roles(text):
    return [(sentence.role, sentence.text) for sentence in parse_draft(text).sentences]


def test_a_letter_has_its_parts():
    letter = "Hi Dr. Ames,\n\nIt costs $4.20. OK?\n\nNext:\n- sign it\n\nBest,\nSam\nAcme Inc."
    assert roles(letter) == [
        ("greeting", "Hi Dr. Ames,"),
        ("body", "It costs $4.20."),
        ("body", "OK?"),
        ("heading", "Next:"),
        ("body", "sign it"),
        ("closing", "Best,"),
        ("signature", "Sam"),
        ("signature", "Acme Inc."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Hi Ann, it has shipped.\nPay by Friday.",
        "Hi Ann,\n\nThanks!\n\nYour order has shipped.",
        "Hi Ann,\n\nOK.\n\nBest,\nSam\n\nP.S. Your order has shipped.",
    ],
)
def test_a_statement_never_passes_for_a_greeting_or_a_signature(text):
    assert [role for role, words in roles(text) if "shipped" in words] == ["body"]


def test_list_marks_and_line_breaks_part_sentences():
    assert split_sentences("1. Ship v3.8 at 9 a.m. today\r\n* Pay. Go") == [
        "Ship v3.8 at 9 a.m. today",
        "Pay.",
        "Go",
    ]


def test_a_full_stop_is_read_by_its_word_and_language():
    assert split_sentences("Call me. That is OK. Ask Dr. Lee.") == [
        "Call me.",
        "That is OK.",
        "Ask Dr. Lee.",
    ]
    assert len(split_sentences("Am 17. März ist die Wartung. Danke.")) == 2


@pytest.mark.parametrize("line", ["Subject: Quote", "**Subject:** Quote", "subject:Quote\r"])
def test_a_subject_line_is_peeled(line):
    assert peel_subject(f"{line}\n\nHi") == ("Quote", "Hi")


pieces = st.sampled_from(
    ["Hi A,", "Best,", "Sam", "\n", "\r\n", " ", "- ", "1. ", "Go.", "。", '"']
)


@given(st.lists(pieces | st.text(max_size=6)).map("".join))
def test_the_sentences_join_to_exactly_the_text(text):
    assert parse_draft(text).body == text


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("40 seats, de la Cruz signed", "en"),
        ("", "en"),
        ("La factura 2210 está pagada.", "es"),
        ("Die Rechnung ist bezahlt.", "de"),
        ("La facture est payée, merci.", "fr"),
        ("請求書は支払い済みです。", "ja"),
    ],
)
def test_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize("name", ["Ms. Day", "Ms. An", "Mx. Bo", "Mrs. Ng", "Dr. Who"])
def test_a_title_ends_no_sentence(name):
    sentences = [f"{name} met {name} today.", "It took 40 ms.", "Good."]
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        (
            "山田商事\n佐伯様\n\n見積書を拝見しました。数量は300個です。\n\nよろしくお願いいたします。\nSam",
            "greeting greeting body body closing signature",
        ),
        (
            "王经理，您好：\n\n货已到。请查收。\n\n此致\n敬礼\nSam",
            "greeting body body closing signature signature",
        ),
        (
            "박지훈 팀장님께\n\n자료를 보냅니다.\n\n감사합니다.\nSam 드림",
            "greeting body closing signature",
        ),
        (
            "Hi Jo,\nIt shipped.\nBest,\nSam\nP.S. It is heavy.",
            "greeting body closing signature body",
        ),
    ],
)
def test_greetings_and_closings_are_found_in_any_script(text, roles):
    draft = parse_draft(text)
    assert ([each.role for each in draft.sentences], draft.body) == (roles.split(), text)


def test_an_added_sentence_follows_a_japanese_one_without_a_space():
    draft = parse_draft("届きました。")
    assert (
        draft.adding(0, *parse_draft("確認します。").sentences).body == "届きました。確認します。"
    )


def test_a_table_row_is_one_sentence_and_its_rule_is_none():
    rows = ["| Item | Cost |", "|---|--:|", "| Shoot. Half a day. | £700 |"]
    assert split_sentences("\n".join(rows)) == [rows[0], rows[2]]
    parsed = parse_draft("\n".join(rows)).sentences
    assert [each.role for each in parsed] == ["heading", "heading", "body"]


@pytest.mark.parametrize("rule", ["|-|-|", "|---|:-:|", "--- | ---"])
def test_a_tables_rule_is_no_sentence(rule):
    assert split_sentences(f"| a | b |\n{rule}\n| 1 | 2 |") == ["| a | b |", "| 1 | 2 |"]
