"""Write a file so that a full disk or an interruption leaves it as it was."""

import os
from pathlib import Path
from uuid import uuid4


def write(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """A file that is there keeps its permissions. A new one gets `mode`, less the user's umask."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        draft.touch(mode)
        with draft.open("wb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
