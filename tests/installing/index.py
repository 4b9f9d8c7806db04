"""A small package index on loopback."""

import contextlib
import hashlib
import http.server
import io
import json
import tarfile
import threading
import zipfile

LOCKED = "from timm.dependency_versions_table import pins"
# A name, a version, its year, the text of its package, what it requires, and its wheel's tag or "source".
RELEASES = [
    ("tqdm", "1.0", 2018, "", "", "py3-none-any"),
    ("tqdm", "2.0", 2024, "", "", "py3-none-any"),
    ("six", "1.0", 2018, "", "", "py3-none-any"),
    ("nltk", "1.0", 2018, "", "", "py3-none-any"),
    ("nltk", "2.0", 2024, "", "", "py3-none-any"),
    ("timm", "1.0", 2018, LOCKED, "torch==1.0.1 tqdm==1.0 nltk lmdb==1.0", "py3-none-any"),
    ("timm", "2.0", 2024, "", "", "py3-none-any"),
    ("lmdb", "1.0", 2018, "", "", "cp27-cp27m-win32"),
    ("lmdb", "1.5", 2023, "", "", "py3-none-any"),
    ("lmdb", "2.0", 2024, "", "", "py3-none-any"),
    ("mmcv", "1.0", 2018, "import six\nfrom collections import Iterable", "", "source"),
    ("kornia", "1.0", 2018, "raise OSError('a slip')", "", "py3-none-any"),
    ("kornia", "1.1", 2020, "", "", "py3-none-any"),
    ("gensim", "1.0", 2018, "", "", "cp27-cp27m-win32"),
    ("gensim", "1.5", 2022, "import tqdm.gone", "tqdm<2", "py3-none-any"),
    ("gensim", "1.6", 2022, "import tqdm.gone", "tqdm<2", "py3-none-any"),
    ("gensim", "2.0", 2022, "import six", "six", "py3-none-any"),
    ("spacy", "1.0", 2018, "raise OSError('no display')", "", "py3-none-any"),
    ("spacy", "2.0", 2024, "raise OSError('still none')", "", "py3-none-any"),
]


def archive(name, version, _, text, requires, tag):
    head = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files = {f"{name}/__init__.py": text, f"{name}/dependency_versions_table.py": f"pins = {requires.split()}"}
    data = io.BytesIO()
    if tag == "source":  # whose build fails
        files.update({"PKG-INFO": head, f"{name}.egg-info/top_level.txt": name})
        files["pyproject.toml"] = '[build-system]\nrequires = []\nbuild-backend = "gone"'
        with tarfile.open(fileobj=data, mode="w:gz") as packed:
            for member, contents in files.items():
                entry = tarfile.TarInfo(f"{name}-{version}/{member}")
                entry.size = len(contents)
                packed.addfile(entry, io.BytesIO(contents.encode()))
        return f"{name}-{version}.tar.gz", data.getvalue()
    info = f"{name}-{version}.dist-info"
    files[f"{info}/METADATA"] = head + "".join(f"Requires-Dist: {each}\n" for each in requires.split())
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n"
    files[f"{info}/RECORD"] = "".join(f"{each},,\n" for each in [*files, f"{info}/RECORD"])
    with zipfile.ZipFile(data, "w") as packed:
        for member, contents in files.items():
            packed.writestr(member, contents)
    return f"{name}-{version}-{tag}.whl", data.getvalue()


@contextlib.contextmanager
def serving(releases=RELEASES, pack=archive):
    """Each release begins with its name, version and year. `pack` gives its file's name and contents."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), _Index) as server:
        server.files = {file: (row, data) for row in releases for file, data in [pack(*row)]}
        server.asked = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


class _Index(http.server.BaseHTTPRequestHandler):
    """/dated/ has upload times, /undated/ has none, /plain/ is HTML, /forged/ has wrong hashes, and /down/ fails."""

    def do_GET(self):
        _, kind, name, *_ = self.path.split("/")
        self.server.asked.append(name)
        listed = [
            {
                "filename": file,
                "url": f"/file/{file}",
                "hashes": {"sha256": hashlib.sha256(data * (kind != "forged")).hexdigest()},
                **({} if kind == "undated" else {"upload-time": f"{row[2]}-01-01T00:00:00Z"}),
            }
            for file, (row, data) in self.server.files.items()
            if row[0] == name
        ]
        body = json.dumps({"meta": {"api-version": "1.1"}, "name": name, "files": listed}).encode()
        is_html = kind == "plain" or "json" not in self.headers.get("Accept", "")  # an old pip
        if is_html:
            body = "".join(f'<a href="{each["url"]}">{each["filename"]}</a>' for each in listed).encode()
        body = self.server.files[name][1] if kind == "file" else body
        self.send_response(500 if kind == "down" else 200 if listed or kind == "file" else 404)
        self.send_header("Content-Type", "text/html" if is_html else "application/vnd.pypi.simple.v1+json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
