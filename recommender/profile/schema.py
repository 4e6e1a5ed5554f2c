"""What a profile may say. Its larger parts have modules of their own."""

import os
import re
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator

from recommender.profile import people, section
from recommender.profile.delivery import Alerts, Channel, Schedule
from recommender.profile.likes import Liked, Likes
from recommender.profile.people import Authors
from recommender.profile.saving import SaveTargets
from recommender.profile.section import Paragraph, Section, Terms, location, text
from recommender.profile.sources import Sources
from recommender.profile.summaries import Summaries
from recommender.profile.watch import Watch

Name = Annotated[str, BeforeValidator(people.name)]
Label = Annotated[str, BeforeValidator(people.label)]


def model_name(value: object, info: ValidationInfo) -> str:
    """A model's name on the hub, `none`, or the absolute path of its folder."""
    name = "none" if value is False else text(value)
    if not name:
        return ""
    if "://" not in name and name.lower() != "none":
        folder = location(name, info)
        if name.startswith((".", "~")) or Path(name).is_absolute() or os.path.isdir(folder):  # noqa: PTH112 (never raises)
            return str(folder)
    name = re.sub(r"^https://huggingface\.co/|/$", "", name)
    if not re.fullmatch(r"[\w.-]+(/[\w.-]+)?", name, re.ASCII):
        raise ValueError("this names no model; give its name on the hub, its folder, or none")
    return name


def interest_weight(value: object) -> float:
    return 0 if section.is_off(value) else section.number(value, "weight", 0, 10, whole=False)


class Interest(Section):
    """A topic with a name, which gets its fair share of each list."""

    SHORT = "about"
    HINTS: ClassVar = {"papers": "liked", "description": "about"}

    about: Paragraph = Field(default="", description="The topic, in a sentence or more.")
    liked: Likes = Field(default=(), description="Papers on the topic, in any form of a like.")
    weight: Annotated[float, BeforeValidator(interest_weight)] = Field(
        default=1, description="How much it counts, from 0 to 10; 0 silences it."
    )


class Rules(Section):
    """Authors and words to look out for."""

    EXAMPLE = "{authors: [First Last], keywords: [some words]}"
    ALSO: ClassVar = {"author": "authors", "keyword": "keywords"}
    HINTS: ClassVar = {"people": "authors", "topics": "keywords", "terms": "keywords"}

    authors: Authors = Field(default=(), description="Names, in any usual spelling, or surnames.")
    keywords: Terms = Field(
        default=(), description="Whole words or phrases in a title or abstract."
    )


class Profile(Section):
    """A reader: what they like, where to look, and how to tell them."""

    HINTS: ClassVar = {
        "description": "about",
        "topics": "interests",
        "language": "model",
        "schedule": "digest",
        "notify": "channels",
        "imap": "replies",
        **dict.fromkeys(("arxiv", "biorxiv", "pubmed", "feeds"), "to indent it under sources"),
        **dict.fromkeys(Schedule.model_fields, "to indent it under digest"),
        **dict.fromkeys(Alerts.model_fields, "to indent it under alerts"),
        **dict.fromkeys(Rules.model_fields, "to indent it under follow or mute"),
        **dict.fromkeys(Watch.model_fields, "to indent it under watch"),
        "papers": "liked, or to indent it under digest",
    }

    name: Name = Field(description="History is kept under this; the file's stem if left out.")
    path: Path | None = None
    """The file it was read from; not a key."""
    about: Paragraph = Field(
        default="", description="What you want to read, in a sentence or more."
    )
    model: Annotated[str, BeforeValidator(model_name)] = Field(
        default="",
        description="This profile's embedding model: a name on the hub, a folder, or none.",
    )
    liked: Likes = Field(
        default=(), description="Papers you liked: identifiers, text, files, ORCID, Zotero."
    )
    disliked: Likes = Field(default=(), description="Papers you want fewer of, in the same forms.")
    interests: Annotated[dict[Label, Interest], BeforeValidator(people.interests)] = Field(
        default={}, description="Named topics; without them, topics are found among the likes."
    )
    follow: Rules = Field(default_factory=Rules, description="Shown in a section of their own.")
    mute: Annotated[Rules, BeforeValidator(people.mutes)] = Field(
        default_factory=Rules, description="Never shown; wins over follow."
    )
    sources: Sources = Field(default=(), description="Where new papers come from.")
    watch: Watch = Field(default_factory=Watch, description="Rivals of drafts, and citations.")
    digest: Schedule = Field(default_factory=Schedule, description="When the digest is sent.")
    alerts: Alerts = Field(default_factory=Alerts, description="Exceptional papers, sent at once.")
    channels: Annotated[dict[Name, Channel], BeforeValidator(people.channels)] = Field(
        default={}, description="Where messages go: a name, and an Apprise URL."
    )
    email: Annotated[str, BeforeValidator(people.email)] = Field(
        default="",
        description="An address that is mailed through the operator's RECOMMEND_SMTP_URL.",
    )
    replies: Annotated[bool | str | None, BeforeValidator(people.mailbox)] = Field(
        default=None,
        repr=False,
        description="The mailbox for votes by mail: an IMAP URL as ${NAME}, or true for the mail "
        "channel's own account.",
    )
    save_to: SaveTargets = Field(default=(), description="Where saved papers go: Zotero, notes.")
    summaries: Annotated[Summaries | None, BeforeValidator(section.unless_off)] = Field(
        default=None, description="An endpoint that writes a summary of each paper that is sent."
    )
    full_text: bool = Field(
        default=True, description="False reads no references or figures from arXiv's pages."
    )
    members: Annotated[tuple[Name, ...], BeforeValidator(section.separated)] = Field(
        default=(), description="Makes this a group's digest, from the profiles of these names."
    )
    groups: bool = Field(default=True, description="False keeps you out of every group's digest.")
    paused: bool = Field(default=False, description="Stops all messages.")

    @property
    def all_entries(self) -> list[Liked]:
        """What stands under `liked`, `disliked` and the interests."""
        of_interests = (entry for one in self.interests.values() for entry in one.liked)
        return [*self.liked, *self.disliked, *of_interests]

    @field_validator("email")
    @classmethod
    def _has_its_own_channel(cls, email: str, info: ValidationInfo) -> str:
        if email and "email" in info.data.get("channels", {}):
            raise ValueError('a channel is called "email" as well; rename that channel')
        return email
