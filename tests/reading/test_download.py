"""Downloads, from a server that the test runs on the loopback interface."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pydantic import ValidationError

from gazefit.errors import GazefitError
from gazefit.layout import Layout
from gazefit.pipeline.job import download_job
from gazefit.reading.config import DataSource, Download
from gazefit.reading.download import download, fetch
from gazefit.reading.table import read_table
from gazefit.tasks import load_study

CONTENT = b"id,reward\na,1\nb,2\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(404 if self.path == "/absent" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:9], "/changed": CONTENT[::-1]}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GAZEFIT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def source(server, name="good", to="study/t.csv"):
    return Download(url=f"http://127.0.0.1:{server.server_port}/{name}", sha256=SHA256, to=to)


def test_the_job_downloads_once(server, tmp_path):
    layout = Layout(tmp_path / "results")
    download(layout, {"files": [source(server).model_dump()]}, 1)
    assert (tmp_path / "data/study/t.csv").read_bytes() == CONTENT
    assert layout.work("downloaded").read_text() == SHA256
    assert read_table(DataSource(download=source(server))).numbers("reward").tolist() == [1, 2]
    assert server.requests == 1


def test_the_job_that_runs_on_the_login_node_gets_every_file(tmp_path):
    files = download_job(load_study("fromer2022_study2"), Layout(tmp_path)).spec["files"]
    assert [file["to"] for file in files] == ["fromer2022/study2.csv", "fromer2022/Study2.json"]


def test_a_file_already_there_is_only_read(server):
    file = source(server).file
    file.parent.mkdir(parents=True)
    file.write_bytes(CONTENT)
    changed = [path.stat().st_ctime_ns for path in (file, file.parent)]
    assert fetch(source(server)) == file
    assert [path.stat().st_ctime_ns for path in (file, file.parent)] == changed
    assert server.requests == 0


@pytest.mark.parametrize(
    ("name", "message"),
    [("cut", "Could not download"), ("changed", "does not have the checksum"), ("absent", "404")],
)
def test_a_failed_download_leaves_nothing_and_can_be_retried(server, name, message):
    with pytest.raises(GazefitError, match=message):
        fetch(source(server, name))
    assert list(source(server).file.parent.iterdir()) == []
    assert fetch(source(server)).read_bytes() == CONTENT


def test_a_damaged_file_is_refused_and_kept(server):
    file = fetch(source(server))
    file.write_bytes(CONTENT[:-4])
    with pytest.raises(GazefitError, match="damaged or has been edited"):
        read_table(DataSource(download=source(server)))
    assert file.read_bytes() == CONTENT[:-4]


def test_files_and_checksum_need_no_download(server):
    data = DataSource(download=source(server))
    assert (data.files(), data.checksum(), server.requests) == ([source(server).file], SHA256, 0)


@pytest.mark.parametrize("to", ["../t.csv", "/t.csv", ""])
def test_the_target_stays_in_the_data_folder(server, to):
    with pytest.raises(ValidationError, match="inside the data folder"):
        source(server, to=to)
