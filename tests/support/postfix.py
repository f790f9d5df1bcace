"""An instance of Postfix on loopback. It requires STARTTLS, and discards all that it accepts."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from tools import eventually, free_port, needs

_POSTFIX = shutil.which("postfix", path=f"{os.environ['PATH']}:/usr/sbin")
_MAIN = """
compatibility_level = 3.6
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {folder}/log
maillog_file_prefixes = {folder}
myhostname = mail.uni.example
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination = uni.example, xn--strae-oqa.example, strasse.example
default_transport = discard
relay_transport = discard
local_transport = discard
alias_maps =
alias_database =
local_recipient_maps = regexp:{{ {{/^(q|s[0-9]+|a)@/ known}} }}
smtpd_peername_lookup = no
smtpd_error_sleep_time = 0
in_flow_delay = 0
smtpd_relay_restrictions = reject_unauth_destination
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = {folder}/key.pem, {folder}/certificate.pem
"""
# There is no SMTP client among these services, so nothing can be relayed.
_MASTER = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
discard unix - - n - - discard
anvil unix - - n - 1 anvil
postlog unix-dgram n - n - 1 postlogd
"""


class Postfix:
    def __enter__(self):
        needs(_POSTFIX and os.geteuid() == 0, "Postfix is not installed, or this user is not root")
        # Its own user must be able to enter the folder, which rules out pytest's.
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="docimo-postfix.")), free_port()
        self.folder.chmod(0o755)
        for name in ("etc", "queue"):
            (self.folder / name).mkdir(mode=0o755)
        request = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mail.uni.example"
        files = ("-keyout", "key.pem", "-out", "certificate.pem")
        subprocess.run([*request.split(), *files], cwd=self.folder, check=True, capture_output=True)
        (self.folder / "etc" / "master.cf").write_text(_MASTER.format(port=self.port))
        self._start("")
        return self

    def __exit__(self, *_):
        self._stop()
        shutil.rmtree(self.folder)

    def restart(self, more_settings=""):
        self._stop()
        self._start(more_settings)

    @property
    def settings(self):
        return {"SMTP_URL": f"smtp://127.0.0.1:{self.port}", "MAIL_FROM": "q@uni.example"}

    @property
    def log(self):
        file = self.folder / "log"
        return file.read_text() if file.exists() else ""

    def delivered(self):
        return sorted(re.findall(r"to=<(.*?)>.*status=sent", self.log))

    def _start(self, more_settings):
        main = self.folder / "etc" / "main.cf"
        main.write_text(_MAIN.format(folder=self.folder) + more_settings + "\n")
        os.utime(main, (0, 0))  # Postfix waits for a file that was changed a moment ago.
        done = self._command("start")
        assert done.returncode == 0, done.stderr + self.log
        eventually(self._listens)

    def _stop(self):
        self._command("stop")
        eventually(lambda: not self._listens())

    def _command(self, verb):
        command = [_POSTFIX, "-c", self.folder / "etc", verb]
        return subprocess.run(command, capture_output=True, text=True, timeout=60, umask=0o022)

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), 1):
            return True
        return False
