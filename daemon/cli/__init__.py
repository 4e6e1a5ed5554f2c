"""The `recommend-daemon` command. What a command needs is imported inside it, for a quick start."""

from daemon.cli import backups, install, members, service, status
from daemon.process import logs
from recommender.cli.options import Version
from recommender.cli.output import application, run

app = application()


@app.callback(no_args_is_help=True)
def before_every_command(version: Version = False) -> None:
    """Fetch new papers, and send each profile's digests and alerts.

    \b
    Example:
      recommend-daemon run --profiles profiles/lab
    """
    logs.set_up()


for command in (
    *(service.run, service.once, install.install, install.sync),
    *(status.status, status.doctor),
    *(backups.backup, backups.restore, backups.copy_store),
    *(service.serve, service.link),
):
    app.command()(command)
app.add_typer(members.app, name="member")


def main() -> None:
    run(app, "recommend-daemon")
