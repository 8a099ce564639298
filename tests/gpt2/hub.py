"""A stand-in for Hugging Face's hub, on this machine's loopback interface.

usage: hub.py FOLDER MANNER COMMAND...

It serves FOLDER as the model `some/model` while COMMAND runs, with HF_ENDPOINT set, and prints each
download. MANNER is `fine`; `plain`, for a mirror with no checksums and no ranges; `drops`, which
ends each download of the weights early; `stalls`, which gives half of them and then nothing;
`corrupts`; or `proxy`, to be reached only through HTTP_PROXY.
"""

import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

FOLDER, MANNER = Path(sys.argv[1]), sys.argv[2]


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def answer(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()

    def do_HEAD(self):
        self.describe()

    def do_GET(self):
        if (part := self.describe()) is None:
            return
        content, start = part
        print(f"GET {self.path.split('/')[-1]} from {start}", flush=True)
        if self.path.endswith("/store/model.safetensors"):
            half, third = len(content) // 2, len(content) // 3
            content = {
                "drops": content[: start + third],
                "stalls": content[:half],
                "corrupts": content[:-1] + bytes([content[-1] ^ 1]),
            }.get(MANNER, content)
        self.wfile.write(content[start:])

    def describe(self):
        place, _, name = urlsplit(self.path).path.rpartition("/")
        if place not in ("/some/model/resolve/main", "/store") or not (FOLDER / name).exists():
            return self.answer(404, {"Content-Length": 0})
        content = (FOLDER / name).read_bytes()
        if MANNER == "plain":
            self.answer(200, {"Content-Length": len(content)})
            return content, 0
        commit = {"X-Repo-Commit": "c" * 40}
        if name == "model.safetensors" and place != "/store":
            digest = hashlib.sha256(content).hexdigest()
            linked = {"X-Linked-Etag": f'"{digest}"', "X-Linked-Size": len(content)}
            return self.answer(
                302, commit | linked | {"Location": f"/store/{name}", "Content-Length": 0}
            )
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        digest = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
        headers = commit | {"ETag": f'"{digest}"', "Content-Length": len(content) - start}
        rest = {"Content-Range": f"bytes {start}-{len(content) - 1}/{len(content)}"}
        self.answer(*((206, headers | rest) if start else (200, headers)))
        return content, start


server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
threading.Thread(target=server.serve_forever, daemon=True).start()
address = f"http://127.0.0.1:{server.server_port}"
environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
environment["HF_ENDPOINT"] = address
if MANNER == "proxy":
    environment |= {"HF_ENDPOINT": "http://hub.invalid", "HTTP_PROXY": address}
sys.exit(subprocess.run(sys.argv[3:], env=environment, check=False).returncode)
