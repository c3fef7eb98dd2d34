"""JupyterLab's terminal, opened in the course and able to run `lecture-lib`."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from jupyter_server_terminals.terminalmanager import TerminalManager


class CourseTerminals(TerminalManager):
    def new_terminal(self, **options: Any) -> Any:
        server: Any = self.parent
        # Jupyter takes the top folder, which the browser calls "", for the one it was started in.
        if Path(options.get("cwd") or ".").resolve() == Path.cwd():
            options["cwd"] = server.root_dir
        # `make lab` does not activate the environment, and a login shell would reset PATH.
        path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
        options["extra_env"] = {"PATH": path} | options.get("extra_env", {})
        if "shell_command" not in server.terminado_settings:
            options.setdefault("shell_command", self.shell_command[:1])
        return super().new_terminal(**options)
