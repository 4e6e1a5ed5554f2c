"""Settings come from arguments, then `RECOMMEND_*` variables, then `settings.toml`."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from recommender.errors import UsageError

APP = "paper-recommender"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def _address(url: str) -> str:
    if url and not url.startswith(("http://", "https://")):
        raise ValueError("it must start with http:// or https://")
    return url.rstrip("/")


Address = Annotated[str, AfterValidator(_address)]
UserPath = Annotated[Path, AfterValidator(Path.expanduser)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="RECOMMEND_", env_ignore_empty=True, frozen=True)

    config_dir: UserPath = Field(default_factory=lambda: platformdirs.user_config_path(APP))
    data_dir: UserPath = Field(default_factory=lambda: platformdirs.user_data_path(APP))
    profile: UserPath | None = None
    profiles: UserPath | None = None
    database_url: SecretStr | None = None
    state: UserPath | None = None
    """A folder that keeps, as text, what must outlive this machine."""
    model: str = DEFAULT_MODEL
    """A name on the model hub, a local folder, or `none` to rank by TF-IDF alone."""
    offline: bool = False
    keep_days: int = Field(default=365, ge=30)
    """Papers that nobody voted on, saved or was sent are pruned after this long."""
    contact_email: str = ""
    """Given to Crossref and PubMed, which ask for one."""
    openalex_api_key: SecretStr | None = None
    ncbi_api_key: SecretStr | None = None
    semanticscholar_api_key: SecretStr | None = None

    public_url: Address = ""
    web: bool = True
    web_host: str = "127.0.0.1"
    web_port: int = Field(default=8765, ge=0, le=65535)

    arxiv_feed_url: Address = "https://rss.arxiv.org"
    arxiv_api_url: Address = "https://export.arxiv.org/api/query"
    arxiv_oai_url: Address = "https://oaipmh.arxiv.org/oai"
    arxiv_author_url: Address = "https://arxiv.org/a"
    arxiv_html_url: Address = "https://arxiv.org/html"
    biorxiv_url: Address = "https://api.biorxiv.org"
    pubmed_url: Address = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    europepmc_url: Address = "https://www.ebi.ac.uk/europepmc/webservices/rest"
    crossref_url: Address = "https://api.crossref.org"
    openalex_url: Address = "https://api.openalex.org"
    orcid_url: Address = "https://pub.orcid.org/v3.0"
    semanticscholar_url: Address = "https://api.semanticscholar.org/graph/v1"
    pmlr_url: Address = "https://proceedings.mlr.press"
    acl_url: Address = "https://raw.githubusercontent.com/acl-org/acl-anthology/master/data/xml"
    neurips_url: Address = "https://proceedings.neurips.cc"
    iclr_url: Address = "https://proceedings.iclr.cc"
    colm_url: Address = "https://proceedings.colm.cc"
    cvf_url: Address = "https://openaccess.thecvf.com"
    zotero_url: Address = "https://api.zotero.org"
    zotero_site_url: Address = "https://www.zotero.org"
    zotero_local_url: Address = "http://localhost:23119/api"
    slack_webhook_url: Address = "https://hooks.slack.com/services"
    slack_api_url: Address = "https://slack.com/api"
    discord_webhook_url: Address = "https://discord.com/api/webhooks"
    telegram_api_url: Address = "https://api.telegram.org"

    @property
    def profiles_path(self) -> Path:
        """The file or folder of profiles that the daemon serves."""
        return self.profiles or self.config_dir / "profiles"


def load_settings(**arguments: Any) -> Settings:
    """Gather the settings. An argument that is `None` was not given."""
    given = {name: value for name, value in arguments.items() if value is not None}
    file = Path("settings.toml")
    try:
        file = Settings(**given).config_dir / file
        from_file = {
            name: value
            for name, value in _read(file).items()
            if not os.environ.get(f"RECOMMEND_{name.upper()}")
        }
        return Settings(**from_file | given)
    except ValidationError as error:
        problems = (
            f"The setting {problem['loc'][0]} is wrong: {problem['msg']}. "
            f"Correct RECOMMEND_{str(problem['loc'][0]).upper()} or {file}."
            for problem in error.errors()
        )
        raise UsageError("\n".join(problems)) from None


def _read(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise UsageError(f"{file}: {error}. Correct the file, or remove it.") from None
