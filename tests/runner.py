"""As much of GitHub as the Action meets: a runner for the steps of action.yml, and the REST API on loopback."""

import contextlib
import http.server
import json
import re
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import yaml

from tests.support import ROOT, shell

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
BOT = {"login": "github-actions[bot]", "type": "Bot"}
APP = {"login": "some-app[bot]", "type": "Bot"}
_BOTS = {"job-token": BOT, "fork-token": BOT, "app-token": APP}
_NO_ACCESS = {"message": "Resource not accessible by integration"}


def run_action(workspace, name, event, inputs=None, *, install=False, api="", runner=None):
    """Without `install`, the step that installs is taken to have found this Python. `runner` holds variables."""
    temp = Path(tempfile.mkdtemp(dir=workspace.parent))
    (temp / "event.json").write_text(json.dumps(event))
    values = {"github.token": "job-token", "steps.install.outputs.python": sys.executable}

    def expanded(text):
        return re.sub(r"\$\{\{ (.*?) \}\}", lambda found: values.get(found[1], ""), text)

    assert set(inputs or ()) <= set(ACTION["inputs"])
    given = {key: expanded(about.get("default", "")) for key, about in ACTION["inputs"].items()} | (inputs or {})
    values |= {f"inputs.{key}": value for key, value in given.items()}
    summary, log = temp / "summary", ""
    summary.touch()
    for step in ACTION["runs"]["steps"][0 if install else 1 :]:
        outputs = temp / f"{step['id']}.outputs"
        outputs.touch()
        env = {key: expanded(value) for key, value in step.get("env", {}).items()} | {
            "GITHUB_ACTION_PATH": ROOT,
            "GITHUB_API_URL": api,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": temp / "event.json",
            "GITHUB_GRAPHQL_URL": f"{api}/graphql",
            "GITHUB_OUTPUT": outputs,
            "GITHUB_REPOSITORY": "owner/project",
            "GITHUB_STEP_SUMMARY": summary,
            "GITHUB_WORKSPACE": workspace,
            "RUNNER_TEMP": temp,
            **(runner or {}),
        }
        done = shell(expanded(step["run"]), workspace / expanded(step.get("working-directory", ".")), env, check=False)
        log += done.stdout + done.stderr
        for line in outputs.read_text().splitlines():
            key, value = line.split("=", 1)
            values[f"steps.{step['id']}.outputs.{key}"] = value
        if done.returncode:
            break
    assert "Traceback" not in log, log
    outputs = {key: expanded(about["value"]) for key, about in ACTION["outputs"].items()}
    return SimpleNamespace(status=done.returncode, log=log, summary=summary.read_text(), outputs=outputs)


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
def rest_api():
    with http.server.HTTPServer(("127.0.0.1", 0), _Comments) as server:
        server.comments, server.faults, server.url = [], [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()
