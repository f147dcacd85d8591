"""A loopback stand-in for the Hugging Face Hub, for pushes and loads of models and datasets.

    with FakeHub() as hub:
        subprocess.run([...], env=hub.env)
        assert "config.json" in hub.files("user/model")

The libraries read their endpoint on import, so talk to it from a subprocess.
"""

import json
import os
import re
import tempfile
import threading
from base64 import b64decode
from hashlib import sha1, sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

USER = "user"
TOKEN = "hf_dummy"
LARGE = (".safetensors", ".parquet", ".onnx", ".bin")
REPO = r"/api/(model|dataset)s/([^/]+/[^/]+)"


class FakeHub:
    """Keeps only each repository's latest files."""

    def __enter__(self):
        self.repos = {}  # (kind, id) -> {path: bytes}
        self.private = set()
        self.blobs = {}
        self._homes = tempfile.TemporaryDirectory()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.hub = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._homes.cleanup()

    @property
    def env(self):
        """A whole environment for a subprocess. Each use has a new, empty cache."""
        ours = ("HF_", "HUGGINGFACE_", "HUGGING_FACE_", "TRANSFORMERS_")
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(ours) and not name.lower().endswith("_proxy")
        }
        return kept | {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": TOKEN,
            "HF_HOME": tempfile.mkdtemp(dir=self._homes.name),
            "HF_HUB_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }

    # Begin a script with this: no variable keeps `load_dataset` from the dataset viewer's host.
    NO_VIEWER = "import datasets.config; datasets.config.USE_PARQUET_EXPORT = False\n"

    def files(self, repo_id):
        """The contents of a model's or else a dataset's files, by path."""
        kind = "model" if ("model", repo_id) in self.repos else "dataset"
        return dict(self.repos[kind, repo_id])


def _commit_hash(files):
    return sha1(
        repr([(p, sha1(c).digest()) for p, c in sorted(files.items())]).encode()
    ).hexdigest()


def _entries(files):
    entries = {}
    for path, content in sorted(files.items()):
        for slash in re.finditer("/", path):
            folder = path[: slash.start()]
            entries[folder] = {"type": "directory", "path": folder, "oid": "0" * 40, "size": 0}
        oid = sha1(content).hexdigest()
        entries[path] = {"type": "file", "path": path, "oid": oid, "size": len(content)}
    return entries


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        """Keep the tests' output clean."""

    def route(self):
        self.hub = self.server.hub
        url = urlsplit(self.path)
        path, self.query = unquote(url.path), parse_qs(url.query)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        writes = re.search(r"/repos/create$|/preupload/|/commit/", path)
        if writes and self.headers.get("Authorization") != f"Bearer {TOKEN}":
            return self.reply({"error": "Invalid credentials"}, 401)
        for pattern, answer in (
            (r"/api/whoami-v2", lambda: self.reply({"name": USER, "type": "user", "orgs": []})),
            (r"/api/validate-yaml", lambda: self.reply({"errors": [], "warnings": []})),
            (r"/api/repos/create", self.create),
            (r".*\.git/info/lfs/objects/batch", self.lfs_batch),
            (r"/lfs/(\w+)", self.lfs_put),
        ):
            if match := re.fullmatch(pattern, path):
                return answer(*match.groups())
        for pattern, answer in (
            (rf"{REPO}/preupload/.+", self.preupload),
            (rf"{REPO}/commit/.+", self.commit),
            (rf"{REPO}/tree/[^/]+/?(.*)", self.tree),
            (rf"{REPO}/paths-info/.+", self.paths_info),
            (rf"{REPO}/commits/.+", self.commits),
            (rf"{REPO}(?:/revision/.+)?", self.info),
            (r"(?:/(dataset)s)?/([^/]+/[^/]+)/resolve/[^/]+/(.+)", self.resolve),
        ):
            if match := re.fullmatch(pattern, path):
                kind, self.repo_id, *rest = match.groups()
                self.files = self.hub.repos.get((kind or "model", self.repo_id))
                return self.missing("RepoNotFound") if self.files is None else answer(*rest)
        return self.missing("RepoNotFound")

    do_GET = do_HEAD = do_POST = do_PUT = route

    def reply(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def missing(self, code, headers=None):
        self.reply({"error": code}, 404, {"X-Error-Code": code, **(headers or {})})

    def create(self):
        asked = json.loads(self.body)
        kind = asked.get("type") or "model"
        repo_id = f"{asked.get('organization') or USER}/{asked['name']}"
        self.hub.repos.setdefault((kind, repo_id), {})
        if asked.get("private") or asked.get("visibility") == "private":
            self.hub.private.add(repo_id)
        self.reply({"url": f"{self.hub.url}/{'datasets/' if kind == 'dataset' else ''}{repo_id}"})

    def preupload(self):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        modes = {path: "lfs" if path.endswith(LARGE) else "regular" for path in paths}
        files = [{"path": p, "uploadMode": m, "shouldIgnore": False} for p, m in modes.items()]
        self.reply({"files": files})

    def lfs_batch(self):
        objects = [
            {**item, "actions": {"upload": {"href": f"{self.hub.url}/lfs/{item['oid']}"}}}
            for item in json.loads(self.body)["objects"]
        ]
        self.reply({"transfer": "basic", "objects": objects})

    def lfs_put(self, oid):
        self.hub.blobs[oid] = self.body
        self.reply({}, 200 if sha256(self.body).hexdigest() == oid else 400)

    def commit(self):
        for line in map(json.loads, self.body.splitlines()):
            key, value = line["key"], line["value"]
            if key == "file":
                self.files[value["path"]] = b64decode(value["content"])
            elif key == "lfsFile":
                self.files[value["path"]] = self.hub.blobs[value["oid"]]
            elif key == "deletedFile":
                del self.files[value["path"]]
        oid = _commit_hash(self.files)
        self.reply({"commitOid": oid, "commitUrl": f"{self.hub.url}/{self.repo_id}/commit/{oid}"})

    def commits(self):
        commit = {"id": _commit_hash(self.files), "authors": [], "title": "", "message": ""}
        self.reply([commit | {"date": "2020-01-01T00:00:00.000Z"}])

    def info(self):
        siblings = [{"rfilename": path} for path in self.files]
        self.reply({"id": self.repo_id, "sha": _commit_hash(self.files), "siblings": siblings})

    def tree(self, folder):
        entries, prefix = _entries(self.files), f"{folder}/" if folder else ""
        if folder and entries.get(folder, {}).get("type") != "directory":
            return self.missing("EntryNotFound")
        deep = self.query.get("recursive", [""])[0].lower() in ("true", "1")
        below = {p.removeprefix(prefix): e for p, e in entries.items() if p.startswith(prefix)}
        return self.reply([entry for path, entry in below.items() if deep or "/" not in path])

    def paths_info(self):
        asked = parse_qs(self.body.decode()).get("paths", [])
        self.reply([entry for path, entry in _entries(self.files).items() if path in asked])

    def resolve(self, path):
        headers = {"X-Repo-Commit": _commit_hash(self.files)}
        if path not in self.files:
            return self.missing("EntryNotFound", headers)
        content = self.files[path]
        headers["ETag"] = f'"{sha1(content).hexdigest()}"'
        if asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            start, end = int(asked[1]), min(int(asked[2] or len(content)), len(content) - 1)
            headers["Content-Range"] = f"bytes {start}-{end}/{len(content)}"
            return self.reply(content[start : end + 1], 206, headers)
        return self.reply(content, 200, headers)
