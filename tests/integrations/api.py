"""A stand-in for GitHub's REST API, on loopback.

`python -m tests.integrations.api PORT FILE COMMAND...` serves while the command runs, and saves the comments in FILE.
"""

import contextlib
import http.server
import json
import re
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

BOT = {"login": "github-actions[bot]", "type": "Bot"}
APP = {"login": "some-app[bot]", "type": "Bot"}
_BOTS = {"job-token": BOT, "fork-token": BOT, "app-token": APP}
_NO_ACCESS = {"message": "Resource not accessible by integration"}


class _Comments(http.server.BaseHTTPRequestHandler):
    """The comments of pull request 7. `fork-token` only reads, and a token that is not in `_BOTS` is a user's.

    Each of the server's `faults` is a method and path, a status, a body and headers. It answers one such request.
    """

    def _answer(self):
        url, comments = urlsplit(self.path), self.server.comments
        token = self.headers["Authorization"].removeprefix("Bearer ")
        user = _BOTS.get(token, {"login": token, "type": "User"})
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        if self.server.faults and f"{self.command} {url.path}".startswith(self.server.faults[0][0]):
            return self.server.faults.pop(0)[1:]
        if url.path == "/user":
            return (403, _NO_ACCESS) if token in _BOTS else (200, user)
        if url.path == "/graphql":
            return 200, {"data": {"viewer": {"login": user["login"]}}}
        if not re.fullmatch(r"/repos/owner/project/issues/(7/comments|comments/\d+)", url.path):
            return 404, {}
        if self.command == "GET":
            size, page = (int(parse_qs(url.query)[key][0]) for key in ("per_page", "page"))
            return 200, comments[(page - 1) * min(size, 100) :][: min(size, 100)]
        body = sent["body"]
        if token == "fork-token" or len(body) > 65_536:
            return (403, _NO_ACCESS) if token == "fork-token" else (422, {})
        if self.command == "POST":
            comments.append({"id": len(comments), "user": user, "body": body})
            return 201, comments[-1]
        comment = comments[int(url.path.rpartition("/")[2])]
        comment["body"] = body
        return 200, comment

    def do_GET(self):
        status, answer, *headers = self._answer()
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    do_POST = do_PATCH = do_GET

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def rest_api(port=0):
    with http.server.HTTPServer(("127.0.0.1", port), _Comments) as server:
        server.comments, server.faults, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


if __name__ == "__main__":
    port, file, *command = sys.argv[1:]
    with rest_api(int(port)) as api:
        status = subprocess.run(command).returncode
    Path(file).write_text(json.dumps(api.comments))
    sys.exit(status)
