import io
import logging

import pytest

from recommender import secrets
from recommender.errors import UsageError
from recommender.secrets import RedactingFormatter, expand, lookup, redact, remember, store_secret
from recommender.settings import Settings


@pytest.fixture(autouse=True)
def nothing_known(monkeypatch):
    monkeypatch.setattr(secrets, "_known", set())
    monkeypatch.delenv("CREDENTIALS_DIRECTORY", raising=False)


@pytest.fixture
def settings():
    return Settings()


@pytest.fixture
def file(settings):
    settings.config_dir.mkdir()
    return settings.config_dir / "secrets.env"


def test_the_environment_wins_over_credentials_and_those_over_the_file(
    settings, file, tmp_path, monkeypatch
):
    file.write_text("S1=file\nS2=file\nS3=file\nS4=file\n")
    (tmp_path / "secrets.env").write_text("S1=whole\nS2=whole\nS3=whole\n")
    (tmp_path / "S1").write_text("single\n")
    (tmp_path / "S2").write_text("single\n")
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(tmp_path))
    monkeypatch.setenv("S1", "environment")
    monkeypatch.setenv("S4", "")
    assert expand("${S1} ${S2} ${S3} ${S4}", settings) == "environment single whole file"


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("S=pa$$word${HOME}$HOME", "pa$$word${HOME}$HOME"),
        ("S=slack://a/b/#general", "slack://a/b/#general"),
        ("S=#first", "#first"),
        ("S=value  # a remark", "value"),
        ("S='a # b' # it's a remark", "a # b"),
        (r'S="back\new\1"', r"back\new\1"),
        ("S=it's\"x=y", "it's\"x=y"),
        ("  export S = spaced\xa0", "spaced"),
        (r"S='ends\\ in\'", "ends\\\\ in\\"),
        ("S='it's'", "it's"),
        ("S=“curly”", "curly"),
        ("T='open\nS=after\nT='", "after"),
        ("S=\nS=second\n#S=third", "second"),
    ],
)
def test_a_value_is_taken_literally(settings, file, line, value):
    file.write_text(line, encoding="utf-8")
    assert expand("${S}", settings) == value


def test_a_file_saved_on_windows_is_read_and_can_be_added_to(settings, file):
    file.write_bytes("S=größe\r\nT=two".encode("utf-8-sig"))
    store_secret("U", "three", settings)
    assert expand("${S} ${T} ${U}", settings) == "größe two three"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "gb18030"])
def test_a_password_in_another_encoding_is_refused_and_left_as_it_is(settings, file, encoding):
    file.write_bytes(written := "S=größe".encode(encoding))
    with pytest.raises(UsageError, match=r"secrets\.env.*Save it as UTF-8"):
        lookup("S", settings)
    with pytest.raises(UsageError, match="Save it as UTF-8"):
        store_secret("T", "two", settings)
    assert file.read_bytes() == written


def test_text_without_a_reference_needs_no_secrets(settings, file):
    file.mkdir()
    assert expand("json://me:pa$$@host/$X", settings) == "json://me:pa$$@host/$X"


def test_every_missing_name_is_reported_with_where_to_put_it(settings):
    assert lookup("FIRST", settings) is None
    with pytest.raises(UsageError, match=r"FIRST is not set.*secrets\.env.*\nSECOND is not set"):
        expand("json://${FIRST}/${SECOND}", settings)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nS='hunter2", r"secrets\.env:2: the quote"),
        ("S=hunter2\nS=other", r"secrets\.env:2: S is also set on line 1"),
        ("\nS: hunter2", "Line 2 comes close"),
        ("s=hunter2", "Line 1 comes close"),
    ],
)
def test_a_faulty_line_is_named_but_not_shown(settings, file, text, message):
    file.write_text(text)
    with pytest.raises(UsageError, match=message) as caught:
        expand("${S}", settings)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("value", ["plain", "a' #b", '"x"', " $y\\n ", "'"])
def test_a_stored_secret_is_private_and_comes_back_unchanged(settings, value):
    assert store_secret("S", value, settings).stat().st_mode & 0o777 == 0o600
    assert lookup("S", settings) == value


def test_storing_keeps_what_is_there_and_makes_it_private(settings, file):
    file.write_text("# mine\nS=old")
    file.chmod(0o644)
    with pytest.raises(UsageError, match="already sets S"):
        store_secret("S", "new", settings)
    with pytest.raises(UsageError, match="one line"):
        store_secret("T", "x\nS=new", settings)
    store_secret("T", "new", settings)
    assert file.read_text() == "# mine\nS=old\nT='new'\n"
    assert file.stat().st_mode & 0o777 == 0o600


def test_what_was_handed_out_is_redacted_whole_encoded_and_in_parts(settings, file):
    file.write_text("A=mailto://me:p%40ssword@example.org\nB=slack://T1/abcdefgh12345678\nC=a b/c")
    url = expand("${A}", settings)
    expand("${B}${C}", settings)
    text = f"{url} refused p@ssword at /services/T1/abcdefgh12345678 and a%20b%2Fc"
    assert redact(text) == "*** refused *** at /services/T1/*** and ***"


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("postgresql://me:pw@db/papers", "postgresql://***@db/papers"),
        ("mailto://me@example.org:p/w@smtp.example.org", "mailto://***@smtp.example.org"),
        ("https://example.org/f?a=1&api_key=abc&b=2", "https://example.org/f?a=1&api_key=***&b=2"),
        (
            "http://example.org:80/@me and a@example.org",
            "http://example.org:80/@me and a@example.org",
        ),
    ],
)
def test_credentials_in_any_url_are_redacted(text, redacted):
    assert redact(text) == redacted


def test_a_log_holds_no_secret_in_its_arguments_or_tracebacks():
    remember("hunter2")
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(RedactingFormatter("%(message)s"))
    logger = logging.Logger("test")
    logger.addHandler(handler)
    logger.error("sent to %s", "hunter2", exc_info=ValueError("bad hunter2"))
    assert handler.stream.getvalue() == "sent to ***\nValueError: bad ***\n"
