"""Serving under gunicorn."""

import errno
import gc
import os
import socket
import subprocess
import sys
import threading
import time

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.util import parse_address
from gunicorn.workers.base import Worker

from generator.errors import InputError
from generator.languages import language_codes
from generator.processes import end_with_parent
from webapp.services import services

# A worker writes one sentence at a time, but its other threads can save and wait on the network meanwhile.
_THREADS = 8
_RESTART_SECONDS = 5


class Server(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, bind: str, workers: int, *, runs_jobs: bool) -> None:
        _check_address(bind)
        self._app = app
        self._options = {"bind": bind, "workers": workers, "threads": _THREADS, "post_worker_init": self._set_up_worker}
        if runs_jobs:
            self._options["when_ready"] = _start_job_worker
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)
        # Newer releases open a control socket in the user's home, which two Germos would fight over.
        if "control_socket_disable" in self.cfg.settings:
            self.cfg.set("control_socket_disable", True)

    def load(self) -> Flask:
        return self._app

    def _set_up_worker(self, worker: Worker) -> None:
        """After the fork and before the first request."""
        # Left to itself, an orphan would go on with its open connections, and hold the port, for half a minute.
        end_with_parent(worker.ppid)
        with self._app.app_context():
            for code in language_codes():
                services().generators[code]
        # Otherwise every large page sets off a collection that walks all of torch's objects.
        gc.freeze()


def _start_job_worker(arbiter: object) -> None:
    """It ends by itself with the server, and puts any job that it is running back in the queue."""
    command = [sys.executable, "-P", "-m", "webapp", "worker", "--parent", str(os.getpid())]

    def keep_one_running(worker: "subprocess.Popen[bytes]") -> None:
        while True:
            worker.wait()
            time.sleep(_RESTART_SECONDS)
            worker = subprocess.Popen(command)

    # The first is started here, so that no web worker is forked in the middle of it.
    threading.Thread(target=keep_one_running, args=[subprocess.Popen(command)], daemon=True).start()


def _check_address(bind: str) -> None:
    """Gunicorn would log its way out. An address in use is waited for, as a killed server's workers may be leaving."""
    deadline = time.monotonic() + _RESTART_SECONDS
    while True:
        try:
            if isinstance(address := parse_address(bind), tuple):
                socket.create_server(address, family=socket.AF_INET6 if ":" in address[0] else socket.AF_INET).close()
            return
        except (OSError, OverflowError, RuntimeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE or time.monotonic() > deadline:
                raise InputError(f"Cannot listen on {bind}: {error}. Give another --bind HOST:PORT.") from error
        time.sleep(0.1)
