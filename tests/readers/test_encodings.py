import pytest

from cnatar import UsageError
from cnatar.readers import ReadOptions

RUSSIAN = "Библиотека закрывается на ремонт со следующей недели. Книги можно вернуть у вокзала."
JAPANESE = "図書館は来週から改修のため閉館します。本は駅の近くの分館に返すことができます。"
GREEK = "Η βιβλιοθήκη κλείνει για επισκευές από την επόμενη εβδομάδα."
WESTERN = "The owner’s café – 12±3 m² – costs £90,000."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(RUSSIAN, name) for name in ("cp1251", "koi8-r", "cp866", "utf-16-le", "utf-32")]
    + [(JAPANESE, name) for name in ("shift_jis", "euc-jp", "iso-2022-jp")]
    + [(GREEK, "cp1253"), (WESTERN, "cp1252"), ("The \x1b[1mbold\x1b[0m +AGE- ferry.", "ascii")],
)
def test_legacy_encodings_are_told(read, text, encoding):
    assert read(text.encode(encoding), "a.txt")[0].text == text


def test_an_encoding_is_told_however_late_it_shows(read):
    text = "The ferry is late. " * 2000 + RUSSIAN * 20
    assert read(text.encode("cp1251"), "a.txt")[0].text == text


def test_what_cannot_be_told_is_refused_until_it_is_named(read):
    data = "Łódź has a new tram.".encode("iso-8859-2")
    assert "--encoding" in read(data, "a.txt")[0].error
    assert read(data, "a.txt", encoding="latin2")[0].text == "Łódź has a new tram."


def test_a_stray_byte_garbles_nothing(read):
    data = (WESTERN + "\n").encode() * 200 + b"\xa35"
    assert "line 201 is not UTF-8" in read(data, "a.txt")[0].error
    assert read(data, "a.txt", encoding="utf8")[0].text == (WESTERN + "\n") * 200 + "\ufffd5"
    assert read(WESTERN.encode("cp1252"), "a.txt", encoding="utf8")[0].code == "unreadable"


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
def test_a_named_encoding_leaves_the_unicode_files_of_a_folder_alone(read, name):
    for encoding in ("cp1251", "utf-8", "utf-8-sig", "utf-16"):
        assert read(f"text\n{RUSSIAN}".encode(encoding), name, encoding="cp1251")[0].text.endswith(RUSSIAN)


@pytest.mark.parametrize("name", ["klingon", "base64", "", "a\0"])
def test_an_unknown_encoding_is_a_usage_error(name):
    with pytest.raises(UsageError, match="no encoding"):
        ReadOptions(encoding=name)
