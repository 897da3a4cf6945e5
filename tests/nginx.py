"""A real nginx on loopback, with the configuration that the project ships."""

import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support import eventually, free_port, program

SHIPPED = Path(__file__).parents[1] / "deploy" / "nginx.conf"
CERTIFY = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem "
    "-out certificate.pem -subj /CN=vilod -addext subjectAltName=IP:127.0.0.1"
)


@contextmanager
def running_nginx(folder, tls_port, app_port):
    """Yields its port for plain HTTP. Its certificate is `certificate.pem` in `folder`."""
    nginx, openssl = program("nginx", "nginx", "/usr/sbin"), program("openssl", "openssl")
    folder.mkdir()
    subprocess.run([openssl, *CERTIFY.split()], cwd=folder, check=True, capture_output=True)
    plain_port, site = free_port(), SHIPPED.read_text()
    for shipped, here in {
        "listen 8080": f"listen 127.0.0.1:{plain_port}",
        "listen 8443": f"listen 127.0.0.1:{tls_port}",
        "app:8450": f"127.0.0.1:{app_port}",
        "/etc/vilod/tls": str(folder),
    }.items():
        assert shipped in site
        site = site.replace(shipped, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid pid; events {}\n"
        f"http {{ access_log off; {temporary}\n{site} }}"
    )

    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", tls_port)) == 0

    with subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            eventually(is_listening)
            yield plain_port
        finally:
            process.terminate()
