"""nginx on loopback, with the configuration that docs/deploying.md gives."""

import os
import re
import shutil
import signal
import socket
import ssl
import subprocess
import textwrap
from contextlib import suppress
from pathlib import Path

from service import Visitor
from tools import eventually, free_port, needs

_PAGE = Path(__file__).parents[2] / "docs" / "deploying.md"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Proxy:
    def __init__(self, folder):
        self.nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        needs(self.nginx and shutil.which("openssl"), "nginx or openssl is missing")
        self.folder, self.port, self.plain_port = folder, free_port(), free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        folder.mkdir()
        request = (
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 "
            "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout docimo.key -out docimo.pem"
        )
        subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
        self.trust = ssl.create_default_context(cafile=folder / "docimo.pem")

    def before(self, *servers):
        """Only addresses and folders differ from the page."""
        site, main = map(
            textwrap.dedent, re.findall(r"```nginx\n(.*?)```", _PAGE.read_text(), re.S)
        )
        for documented, here in {
            "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{s.port};" for s in servers),
            "listen 80": f"listen 127.0.0.1:{self.plain_port}",
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "feedback.example.edu": f"127.0.0.1:{self.port}",
            **dict.fromkeys(("/etc/ssl/certs", "/etc/ssl/private", "/var/log/nginx"), self.folder),
        }.items():
            assert documented in site
            site = site.replace(documented, str(here))
        paths = "".join(f"{kind}_temp_path {self.folder}/{kind};" for kind in _TEMPORARY)
        user = "user root;" if os.getuid() == 0 else ""  # Its worker must reach this folder.
        (self.folder / "nginx.conf").write_text(
            f"daemon off; {user} pid {self.folder}/pid;\n{main}"
            f"http {{ access_log {self.folder}/other.log; {paths}\n{site} }}"
        )
        for server in servers:
            server.visitor = self.visitor
        return self

    def __enter__(self):
        files = ["-c", self.folder / "nginx.conf", "-e", self.folder / "main.log"]
        self.process = subprocess.Popen([self.nginx, "-p", self.folder, *files], process_group=0)
        eventually(lambda: self.process.poll() is not None or self._listens())
        assert self.process.poll() is None, self.logs
        return self

    def __exit__(self, *_):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True

    def visitor(self, cookies=None):
        return Visitor(self.url, cookies, verify=self.trust, headers={"Origin": self.url})

    @property
    def logs(self):
        return "".join(file.read_text() for file in self.folder.glob("*.log"))
