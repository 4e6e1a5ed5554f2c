"""Apprise's e-mail service, with a text part of our own: the one it derives drops every link."""

import email
import email.policy
from typing import Any

from apprise import NotifyFormat
from apprise.plugins.email import NotifyEmail
from apprise.plugins.email.base import PGPMode
from apprise.plugins.email.smtp import AppriseSMTPController


class Mailer(NotifyEmail):  # type: ignore[no-untyped-call]
    text = ""
    """The plain alternative of the next message."""

    def send(self, body: str, title: str = "", *args: Any, **kwargs: Any) -> bool:
        if self.pgp_mode != PGPMode.NONE or kwargs["body_format"] != NotifyFormat.HTML:
            # What Apprise signs or encrypts cannot be changed afterwards.
            kwargs["body_format"] = NotifyFormat.TEXT
            self._format_override = None
            return bool(super().send(self.text, title, *args, **kwargs))  # type: ignore[no-untyped-call]
        letters = self.prepare_emails(
            subject=title,
            body="",
            notify_format=NotifyFormat.TEXT,
            from_addr=self.from_addr,
            to=self.targets,
            cc=self.cc,
            bcc=self.bcc,
            reply_to=self.reply_to,
            names=self.names,
            # The first header keeps out-of-office replies away.
            headers={"Auto-Submitted": "auto-generated", **self.headers},
        )
        with AppriseSMTPController(
            host=self.smtp_host,
            port=self.port or 0,
            secure_mode=str(self.secure_mode),
            user=self.user,
            password=self.password,
            verify_certificate=self.verify_certificate,
            socket_connect_timeout=int(self.socket_connect_timeout) or 1,
        ) as smtp:
            sender = str(self.from_addr[1])
            accepted = [
                smtp.sendmail(sender, letter.to_addrs, self._filled(letter.body, body))
                for letter in letters
            ]
        return all(accepted)

    def _filled(self, empty_letter: str, html: str) -> str:
        policy = email.policy.default.clone(refold_source="none")
        letter = email.message_from_string(empty_letter, policy=policy)
        letter.set_content(self.text, cte="base64")
        letter.add_alternative(html, subtype="html", cte="base64")
        return letter.as_string()
