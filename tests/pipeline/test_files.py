import pytest

from pipeline.errors import UserError
from pipeline.text.decode import decode_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Zoë’s café – €40\n• paid", "Baë Mömâ-Maçföbö\nok"])
def test_a_file_reads_the_same_however_it_was_saved(text, encoding):
    assert decode_text("notes.txt", text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\x89PNG\r\n\x1a\n\0\0", "not a text file"), (b"a" * 1_000_001, "1 MB")],
    ids=["image", "large"],
)
def test_a_refusal_names_the_file_and_the_cause(content, cause):
    with pytest.raises(UserError, match=f"scan.png .*{cause}"):
        decode_text("scan.png", content)
