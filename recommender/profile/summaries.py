"""The endpoint that writes summaries."""

import re
from typing import Annotated, ClassVar

from pydantic import BeforeValidator, Field

from recommender.profile.section import OneLine, Secret, Section, secret


def _base_url(value: object) -> str:
    written = secret(value)
    if not re.match(r"(?i)https?://[^\s/]|\$\{", written):
        raise ValueError("url is not a web address; write it like http://localhost:11434/v1")
    return written


class Summaries(Section):
    """An OpenAI-compatible endpoint, which sums up each public paper that is sent."""

    EXAMPLE = 'summaries: {url: "http://localhost:11434/v1", model: NAME}'
    HINTS: ClassVar = {"base_url": "url", "endpoint": "url", "api_key": "key", "lang": "language"}

    url: Annotated[str, BeforeValidator(_base_url)] = Field(
        repr=False, description="The API's address, such as http://localhost:11434/v1."
    )
    model: OneLine = Field(description="The name that the endpoint knows the model by.")
    key: Secret = Field(default="", repr=False, description="The API key, best as ${NAME}.")
    language: OneLine = Field(default="English", description="A name or a code: German, or zh.")
