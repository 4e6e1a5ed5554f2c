"""Google Scholar's alert mails."""

from email.message import EmailMessage
from html import escape
from urllib.parse import urlencode


def alert(*entries):
    """An entry is a title and a link; a mere citation has no link."""
    blocks = []
    for title, url in entries:
        href = escape(f"https://scholar.google.com/scholar_url?{urlencode({'url': url})}&scisig=ME")
        link = f'<a href="{href}" class="gse_alrt_title">{escape(title)}</a>' if url else title
        blocks.append(
            f"<h3><span>[{'PDF' if url else 'CITATION'}]</span> {link}</h3>"
            "<div>A Müller, B Other… - Some Venue, 2026</div>"
            '<div class="gse_alrt_sni">We give <b>coverage</b> for<br>intervals and …</div>'
        )
    mail = EmailMessage()
    mail["From"], mail["Date"] = "scholaralerts-noreply@google.com", "9 Jun 2026 06:00:00 +0000"
    mail.set_content(f"<html>{''.join(blocks)}</html>", "html", cte="quoted-printable")
    return mail.as_bytes()
