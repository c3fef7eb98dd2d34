"""A student's server under JupyterHub: `python -P -m lecture_lib.jupyter.hub [OPTION ...]`.

It runs as the student, so the hub, which is root, never writes in a folder that they control.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from lecture_lib.jupyter.start import TERMINALS, skip_unused_grammar, with_defaults

DEFAULTS = {
    "--KernelManager.transport": "ipc",  # any user of the machine can listen to a TCP port
    "--MappingKernelManager.cull_idle_timeout": "3600",
    "--MappingKernelManager.cull_connected": "True",
    "--ServerApp.shutdown_no_activity_timeout": "3600",
}


def main() -> None:
    os.umask(0o077)  # classmates have terminals on the same machine
    folder = Path.home() / "course"
    folder.mkdir(exist_ok=True)
    # If a file cannot be updated, the log says why, and the student can still work.
    subprocess.run([sys.executable, "-P", "-m", "lecture_lib", "update", folder])

    # Without this, each kernel starts a thread for each of the machine's cores.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    skip_unused_grammar()
    from jupyterhub.singleuser import main as serve

    defaults = {"--ServerApp.root_dir": str(folder), **TERMINALS, **DEFAULTS}
    # The kernels' sockets go here. Their paths must be short, and a home folder's may not be.
    with tempfile.TemporaryDirectory() as runtime:
        os.environ["JUPYTER_RUNTIME_DIR"] = runtime
        serve(with_defaults(sys.argv[1:], defaults))


if __name__ == "__main__":
    main()
