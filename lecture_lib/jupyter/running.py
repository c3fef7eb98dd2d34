"""Which notebooks are open, in any Jupyter server that this user runs on this machine."""

import json
from contextlib import suppress
from http.client import HTTPException
from itertools import chain
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from jupyter_core.paths import jupyter_runtime_dir
from jupyter_server.utils import check_pid

from lecture_lib.jupyter.cells import Json

PATIENCE = 3  # seconds


def open_notebooks(folder: Path) -> set[Path]:
    """Those with a kernel, which a server starts on opening a notebook. Paths are resolved."""
    found: set[Path] = set()
    for file in Path(jupyter_runtime_dir()).glob("*server-*.json"):
        with suppress(OSError, ValueError, LookupError):  # a server that is starting or stopping
            server = json.loads(file.read_bytes())
            root = Path(server.get("root_dir") or server["notebook_dir"])
            if check_pid(server["pid"]) and _may_reach(root, folder):
                try:
                    found |= {root / path for path in _sessions(server)}
                except (OSError, ValueError, HTTPException):  # it wants a password, or is busy
                    found |= {root / path for path in _kernels_started_since(file)}
    return {path.resolve() for path in found}


def _may_reach(root: Path, folder: Path) -> bool:
    """The folder is under the root, or under a link that is in the root."""
    entrances = chain([root], filter(Path.is_symlink, root.glob("*")))
    return any(folder.resolve().is_relative_to(path.resolve()) for path in entrances)


def _sessions(server: Json) -> list[str]:
    headers = {"Authorization": f"token {server['token']}"}
    request = Request(f"{server['url']}api/sessions", headers=headers)
    with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
        return [session["path"] for session in json.load(reply)]


def _kernels_started_since(server_file: Path) -> list[str]:
    """A kernel's connection file names its notebook. Older files are left over from a crash."""
    paths = []
    for file in server_file.parent.glob("kernel-*.json"):
        with suppress(OSError, ValueError, LookupError):
            if file.stat().st_mtime >= server_file.stat().st_mtime:
                paths.append(json.loads(file.read_bytes())["jupyter_session"])
    return paths
