"""Stand-ins on the PATH for systemctl, loginctl, launchctl, gh and a browser.

The service managers really start the unit's command, with only the unit's variables. gh keeps its
repository and secrets beside itself. Run as a program, this file is whichever it is called as.
"""

import json
import os
import plistlib
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

NAMES = ("systemctl", "loginctl", "launchctl", "gh", "browser")


class Programs:
    """Use it in a `with`. A file `refuse` in its folder makes every program fail with that text."""

    def __init__(self, folder):
        self.folder, self.origin = folder, folder / "origin.git"

    def __enter__(self):
        self.folder.mkdir()
        for name in NAMES:
            (self.folder / name).write_text(f"#!{sys.executable}\n{Path(__file__).read_text()}")
            (self.folder / name).chmod(0o755)
        return self

    def __exit__(self, *_):
        self.stop(signal.SIGKILL)

    def calls(self, name):
        log = self.folder / f"{name}.calls"
        return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []

    def secrets(self):
        return {file.stem: file.read_text() for file in self.folder.glob("*.secret")}

    def service(self):
        """The running service's process id."""
        with suppress(OSError):
            pid = int((self.folder / "pid").read_text())
            if Path(f"/proc/{pid}/cmdline").read_bytes():
                return pid
        return None

    def stop(self, how=signal.SIGTERM):
        if pid := self.service():
            os.killpg(pid, how)
        while self.service():
            time.sleep(0.05)

    def start(self, command, environment):
        environment |= {name: os.environ[name] for name in ("HOME", "PATH")}
        with (self.folder / "service.log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            service = subprocess.Popen(
                command, env=environment, cwd="/", start_new_session=True, **streams
            )
        (self.folder / "pid").write_text(str(service.pid))

    def systemctl(self, _user, verb, *names):
        if verb == "restart":
            config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
            unit = (config / f"systemd/user/{names[0]}.service").read_text()
            variables = (shlex.split(line)[0] for line in re.findall("(?m)^Environment=(.*)", unit))
            self.stop()
            command = shlex.split(re.search("(?m)^ExecStart=(.*)", unit)[1])
            self.start(command, dict(one.split("=", 1) for one in variables))

    def launchctl(self, verb, _target, file=None):
        """As the real one, bootout does not wait for the job to go."""
        if verb == "bootstrap":
            if self.service():
                sys.exit("Bootstrap failed: 5: Input/output error")
            agent = plistlib.loads(Path(file).read_bytes())
            self.start(agent["ProgramArguments"], agent["EnvironmentVariables"])
        elif not (pid := self.service()):
            sys.exit("Could not find service")
        elif verb == "bootout":
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            subprocess.Popen(f"sleep 2; kill {pid}", shell=True, **quiet)

    def gh(self, *words):
        if words[:2] == ("repo", "create"):
            assert "--private" in words
            branch = subprocess.check_output(["git", "branch", "--show-current"], text=True).strip()
            subprocess.run(["git", "init", "-q", "--bare", "-b", branch, self.origin], check=True)
            subprocess.run(["git", "remote", "add", "origin", self.origin], check=True)
            subprocess.run(["git", "push", "-qu", "origin", "HEAD"], check=True)
        elif words[:2] == ("secret", "set"):
            assert self.origin.exists()
            (self.folder / f"{words[2]}.secret").write_text(sys.stdin.read())


if __name__ == "__main__":
    program, *arguments = Path(sys.argv[0]), *sys.argv[1:]
    with program.with_suffix(".calls").open("a") as calls:
        print(json.dumps(arguments), file=calls)
    if program.with_name("refuse").exists():
        sys.exit(program.with_name("refuse").read_text())
    getattr(Programs(program.parent), program.name, lambda *_: None)(*arguments)
