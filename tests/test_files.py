import pytest

from recommender.errors import FormatError
from recommender.files import decode

WESTERN = "Müller’s “café” – ação\nGröße ±5 µm"
CHINESE = "论文列表\n我们提出了一种新的方法。Müller"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"]
)
@pytest.mark.parametrize("text", [WESTERN, CHINESE])
def test_text_reads_the_same_in_every_encoding(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "f") == text


@pytest.mark.parametrize("text", [WESTERN, "ação", "café", "Größe", "a – b", "E=mc² Ø"])
def test_windows_1252_is_not_taken_for_chinese(text):
    assert decode(text.encode("cp1252"), "f") == text


def test_an_old_macs_file_is_read():
    assert decode("Müller and Pérez\r".encode("mac_roman"), "f") == "Müller and Pérez\n"


def test_a_utf8_file_that_another_program_added_to_is_read_whole():
    assert (
        decode("Müller ".encode() + "café au lait".encode("cp1252"), "f") == "Müller café au lait"
    )


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Это очень важная статья о белках", "cp1251"), ("これは重要な論文です", "shift_jis")],
)
def test_another_encoding_is_refused_and_not_misread(text, encoding):
    with pytest.raises(FormatError, match=r"likes\.txt .*Save it as UTF-8"):
        decode(text.encode(encoding), "likes.txt")


def test_binary_data_is_refused():
    with pytest.raises(FormatError, match="not a text file"):
        decode(bytes(range(256)), "f")
