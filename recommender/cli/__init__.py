"""The `recommend` command. Each module parses, calls a use case, and prints.

Use cases are imported inside the commands, so that `--help` and votes start quickly.
"""

import atexit
import gc

from recommender.cli import explain, files, init, mcp, ranking, votes
from recommender.cli.output import application, run

app = application()
app.callback(invoke_without_command=True)(ranking.recommend)
for command in (
    ranking.demo,
    init.init,
    files.inspect,
    *votes.COMMANDS,
    *(ranking.search, ranking.similar, explain.why, explain.interests, explain.evaluate),
):
    app.command()(command)
app.command("list")(votes.list_)
app.command()(files.export)
app.command("import")(files.import_)
app.command()(mcp.mcp)


def main() -> None:
    # A short run that makes many lasting objects: scanning them again and again only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    run(app, "recommend")
