"""`germo serve` as a real process, with the test's settings."""

import signal
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.services.mediawiki import free_port, wait_for

GERMO = Path(sys.executable).with_name("germo")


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
