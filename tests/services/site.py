"""Germo on loopback, with the test's settings: as `germo serve`, or quicker in this process."""

import signal
import sys
import threading
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from werkzeug.serving import make_server

from tests.services.mediawiki import free_port, wait_for

GERMO = Path(sys.executable).with_name("germo")


@contextmanager
def served_here(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


class Site:
    def __init__(self, *options, log=None):
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.address}"
        self._options, self._log = options or ("--workers", "1", "--no-job-worker"), log

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        with suppress(psutil.NoSuchProcess):
            self.master.send_signal(signal.SIGQUIT)
        self.master.wait()

    def start(self):
        command = [GERMO, "serve", "--bind", self.address, *self._options]
        self.master = psutil.Popen(command, stderr=self._log)
        wait_for(f"{self.url}/robots.txt")
        return self

    @property
    def workers(self):
        return self.children("serve")

    def children(self, command):
        with suppress(psutil.NoSuchProcess):
            return [each for each in self.master.children() if command in each.cmdline()]
        return self.children(command) if self.master.poll() is None else []
