import pytest

from recommender.errors import FormatError
from recommender.files import decode

TABLE = "title,authors,abstract\nCounting snails,{},We count them at night in each garden.\n"
WESTERN = TABLE.format("Jörg Müller’s “café” – ação, Größe ±5 µm")
CHINESE = "论文列表\n我们提出了一种新的方法。Müller"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
@pytest.mark.parametrize("text", [WESTERN, CHINESE])
def test_text_reads_the_same_in_every_unicode_encoding(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "f") == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (WESTERN, "cp1252"),
        *((TABLE.format(name), "cp1252") for name in ("João Gonçalves", "A – B", "E=mc² Ø")),
        (TABLE.format("Jörg Müller and José Pérez"), "mac_roman"),
        *(
            (entry % "Über Größe", "cp1252")
            for entry in ("@article{a,\n title={%s},\n year=2020\n}\n", "title\n%s\n", "%s")
        ),
        (CHINESE, "gb18030"),
        ("Wpływ żeremi bobrów na retencję wody w źródłach górskich", "cp1250"),
        ("Kıyı bölgelerinde yağış değişiminin tarımsal üretime etkisi", "cp1254"),
        ("Это очень важная статья о белках", "cp1251"),
        ("これは重要な論文です", "shift_jis"),
    ],
)
def test_an_older_encoding_is_recognised(text, encoding):
    assert decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize(
    "text",
    [
        "plain words\n" * 100_000 + "Müller",
        "BMI and health in Zürich",
        "ID3 decision trees",
        "a ~{<:Ky2;S{#,~} b",
        "password=a+AGEAYgBj-x",
        '<?xml version="1.0" encoding="iso-8859-1"?><a>Müller</a>',
        "é",
        "",
    ],
    ids=lambda text: text[:20],
)
def test_utf8_is_never_taken_for_anything_else(text):
    assert decode(text.encode(), "f") == text


def test_a_file_that_stops_within_a_character_is_still_utf8():
    assert decode(WESTERN.encode() + b"\xc3", "f") == WESTERN


def test_binary_data_is_refused():
    with pytest.raises(FormatError, match="not a text file"):
        decode(bytes(range(256)), "f")
