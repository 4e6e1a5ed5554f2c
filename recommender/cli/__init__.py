"""The `recommend` command. Each module parses, calls a use case, and prints.

Use cases are imported inside the commands, so that `--help` and votes start quickly.
"""

import gc

from recommender.cli import exchange, looking, ranking, starting, voting
from recommender.cli.running import application, run

app = application()
app.callback(invoke_without_command=True)(ranking.recommend)
for command in (
    ranking.demo,
    starting.init,
    looking.inspect,
    *voting.COMMANDS,
    *(looking.search, looking.similar, looking.why, looking.interests, looking.evaluate),
):
    app.command()(command)
app.command("list")(looking.list_)
app.command()(exchange.export)
app.command("import")(exchange.import_)


def main() -> None:
    # A short run that makes many lasting objects: scanning them again and again only costs time.
    gc.set_threshold(100_000)
    run(app, "recommend")
