from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path

import pytest

from pipeline.author import Author
from pipeline.errors import UserError
from pipeline.notes.mail_files import read_mail

SAM = Author(now=datetime(2027, 3, 8, 9, tzinfo=UTC), name="Sam Okafor", address="sam@example.com")


def offers(mail):
    return [f"{person.field} {person.label}" for person in mail.offered]


def test_html_with_a_preheader_a_table_a_picture_and_a_mail_inside():
    inner, outer = EmailMessage(), EmailMessage()
    inner["From"], inner["Subject"] = "Tom Berg <tom@client.example>", "Order"
    inner.set_content("We need 40.")
    outer["From"], outer["To"] = "Ana Díaz <ana@client.example>", SAM.address
    outer.set_content("Open this in a better mail program.")
    outer.add_alternative(
        '<div style="display: none">Sale!</div><table><tr><td><p>Our prices:</p><img src="cid:a">'
        "<table><tr><td>Item<td>Price<tr><td>Lamp<td>$35</table></table>",
        subtype="html",
    )
    outer.get_payload(1).add_related(b"GIF89a", "image", "gif", cid="<a>", filename="logo.gif")
    outer.add_attachment(inner)
    outer.add_attachment("never read", filename="terms.txt")
    mail = read_mail("a.eml", outer.as_bytes(), SAM)
    assert [line for line in mail.text.split("\n") if line] == [
        "Our prices:",
        "Item: Lamp; Price: $35",
        "(Attached to it, and not read: terms.txt)",
        "(A mail inside it, from Tom Berg <tom@client.example>: Order)",
        "We need 40.",
    ]
    assert offers(mail) == ["to Ana Díaz <ana@client.example>", "cc Tom Berg <tom@client.example>"]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("iso-8859-8-i", "iso-8859-8", "שלום"),
        ("ks_c_5601-1987", "cp949", "안녕"),
        ("iso-2022-jp", "iso-2022-jp", "見本"),
        ("iso-8859-1", "cp1252", "€40 for Zoë"),
        ("us-ascii", "utf-8", "Grüße"),
        ("no-such", "utf-8", "Grüße"),
    ],
)
def test_any_charset(label, codec, text):
    head = f"From: a@b.example\r\nContent-Type: text/plain; charset={label}\r\n\r\n"
    assert read_mail("a.eml", head.encode() + text.encode(codec), SAM).text == text


def test_odd_headers_do_not_refuse_the_rest():
    mail = read_mail(
        "a.eml",
        "From - Mon Mar 1\nFrom: =?utf-8?q?D=C3=ADaz=2C_Ana?= <ana@client.example>\nnot a header\n"
        "To: undisclosed-recipients:;\nCc: <@>, Zoë Roy <zoe@client.example>\nDate: never\n"
        "Subject: =?x-unknown?q?Caf=C3=A9?=\n"
        "Message-ID: <c@x>\nReferences: <a@x>\n <b@x>\n\nHi".encode(),
        SAM,
    )
    assert (mail.subject, mail.text, mail.references) == ("Café", "Hi", "<a@x> <b@x>")
    assert offers(mail) == ["to Ana Díaz <ana@client.example>", "cc Zoë Roy <zoe@client.example>"]


def test_an_outlook_file():
    mail = read_mail("a.msg", (Path(__file__).parent / "data/outlook.msg").read_bytes(), SAM)
    assert (mail.subject, mail.text) == ("Muster für März", "Wann kommen die Stühle?")
    assert offers(mail) == [
        "to Ana Diaz <ana@client.example>",
        "cc Tom Berg <tom@client.example>",
        "cc Ines Roy <ines@client.example>",
    ]


def test_what_is_no_mail_is_named():
    with pytest.raises(UserError, match=r"a\.eml: it is not a saved mail"):
        read_mail("a.eml", b"just some words", SAM)
