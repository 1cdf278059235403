"""Other people's programs, which scripts/setup installs."""

import json
import os
import re
import shutil
import subprocess
import urllib.parse

from service_support import HTTP, wait_until

from support import REPOSITORY
from support.solver import TIMEOUT_SECONDS


def find_tool(name):
    folders = [str(REPOSITORY / ".tools" / tool / "bin") for tool in ("prometheus", "grpcurl")]
    found = shutil.which(name, path=os.pathsep.join([*folders, os.environ["PATH"]]))
    assert found, f"there is no {name}: run scripts/setup"
    return found


def run_tool(name, *args, stdin="", check=True):
    done = subprocess.run(
        [find_tool(name), *map(str, args)],
        input=stdin,
        capture_output=True,
        text=True,
        timeout=TIMEOUT_SECONDS,
        check=False,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


class Prometheus:
    """A server on a free loopback port that scrapes one address, within a `with` block."""

    def __init__(self, folder, target, under=(), **settings):
        self.folder, self.log, self.under = folder, folder / "log", under
        scrape = {"job_name": "larmor", "static_configs": [{"targets": [target]}]} | settings
        config = {"global": {"scrape_interval": "500ms"}, "scrape_configs": [scrape]}
        (folder / "config.yaml").write_text(json.dumps(config))

    def __enter__(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [
                    *self.under,
                    find_tool("prometheus"),
                    f"--config.file={self.folder / 'config.yaml'}",
                    f"--storage.tsdb.path={self.folder / 'data'}",
                    "--web.listen-address=127.0.0.1:0",
                ],
                stderr=log,
            )
        try:
            self.address = wait_until(self._address_when_ready)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def _address_when_ready(self):
        log = self.log.read_text()
        assert self.process.poll() is None, log
        listening = re.search(r'"Listening on".* address=(\S+)', log)
        return "Server is ready" in log and listening and listening[1]

    def query(self, expression):
        """The values of an instant query."""
        url = f"http://{self.address}/api/v1/query?{urllib.parse.urlencode({'query': expression})}"
        with HTTP.open(url, timeout=TIMEOUT_SECONDS) as response:
            return [float(sample["value"][1]) for sample in json.load(response)["data"]["result"]]

    def wait_for(self, expression):
        return wait_until(lambda: self.query(expression), pause=0.1)
