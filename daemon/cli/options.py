"""The options that several commands of the daemon share."""

from pathlib import Path
from typing import Annotated

import typer

Profiles = Annotated[
    Path | None,
    typer.Option(
        "--profiles",
        metavar="DIR_OR_FILE",
        help="The profiles to serve. Default: RECOMMEND_PROFILES, or `profiles` in the "
        "configuration folder.",
    ),
]
