"""The command that serves an assistant."""

from recommender.cli import options
from recommender.cli.context import opened


def mcp(profile: options.ProfileOption = None, offline: options.Offline = False) -> None:
    """Serve your papers to an assistant, over MCP on standard input and output.

    \b
    Example:
      recommend mcp --profile me.yaml
    """
    from recommender.cli.mcp_server import server_for

    with opened(profile, offline) as (workspace, reader):
        server_for(workspace, reader.profile.path).run()
