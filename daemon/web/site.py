"""What every view works with."""

from dataclasses import dataclass
from datetime import datetime
from typing import cast

from flask import current_app, g
from werkzeug.local import LocalProxy

from daemon.profiles import ProfileSet
from daemon.web.sign_in_mail import SignInMail
from daemon.web.tokens import Grant, Purpose, Tokens
from recommender.usecases.readers import Reader, stored_reader
from recommender.usecases.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Site:
    writing: Workspace
    """For POST alone."""
    viewing: Workspace
    profile_set: ProfileSet
    tokens: Tokens
    mail: SignInMail
    started_at: datetime

    def admit(self, purpose: Purpose, token: str) -> tuple[Reader, Grant] | None:
        """Whom a token stands for, if it is sound and their profile is still served."""
        if not (grant := self.tokens.check(purpose, token)):
            return None
        self.profile_set.reload()
        for profile in self.profile_set.profiles:
            if profile.name == grant.reader.name and (
                found := stored_reader(grant.reader, profile)
            ):
                return found, grant
        return None


site = cast(Site, LocalProxy(lambda: current_app.extensions["site"]))


def signed_in() -> Reader:
    """The guard lets no request for a reader's page through without one."""
    return cast(Reader, g.reader)
