"""What explorers need of a Jupyter server, added to whatever its owner has configured.

Installing the package switches this on (server.json) for every server, so it imports little.
"""

from typing import Any

from lecture_lib.saving import before_save

MAX_MESSAGE = 2**30  # bytes; under tornado's own limit, an upload of over 10 MB would vanish


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(before_save)
    settings = server.web_app.settings
    settings.setdefault("websocket_max_message_size", MAX_MESSAGE)
    key = "kernel_websocket_connection_class"
    settings[key] = without_delay(settings[key])


def without_delay(connection: Any) -> type:
    class NoDelayConnection(connection):
        """Sends each message at once. By default TCP holds some of the frames for 40 ms."""

        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    return NoDelayConnection
