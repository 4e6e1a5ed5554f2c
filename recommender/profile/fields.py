"""Kinds of value that several sections hold, each with the spellings it accepts."""

from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

from recommender.profile.spelling import basics, people

Text = Annotated[str, BeforeValidator(basics.text)]
Paragraph = Annotated[str, BeforeValidator(basics.paragraph)]
Phrase = Annotated[str, BeforeValidator(basics.words)]
Words = Annotated[tuple[Phrase, ...], BeforeValidator(basics.separated)]
Authors = Annotated[tuple[Phrase, ...], BeforeValidator(people.authors)]
Location = Annotated[Path, BeforeValidator(basics.location)]
Secret = Annotated[str, BeforeValidator(basics.secret)]
