"""Files past a limit, refused by the real command under a cap on its memory and its time."""

import bz2
import gzip
import json
import resource
import subprocess

import pytest

from tests.services.site import GERMO
from tests.wikibase import poet

_MEGABYTES, _SECONDS = 1500, 15
_LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))


def bomb(unit, compress=gzip.compress):
    """Ten gigabytes."""
    return compress(unit * (10**7 // len(unit))) * 1000


FILES = {
    "zeros.json.gz": (lambda: bomb(b"\0"), "over 256 MB"),
    "zeros.json.bz2": (lambda: bomb(b"\0", bz2.compress), "over 256 MB"),
    "blank.json.gz": (lambda: bomb(b"\n"), "blank lines"),
    "list.json.gz": (lambda: gzip.compress(b"[" + b"{}," * (80 * 10**6) + b"{}]", 1), "12,000,000 values"),
    "deep.json": (lambda: b"[" * 10**6 + b"]" * 10**6, "not Wikidata entity JSON"),
    "deep-value.json": (lambda: b'{"id":"Q1","x":' + b'{"a":' * 10**6 + b"1" + b"}" * (10**6 + 1), "not Wikidata"),
    "statements.json": (lambda: json.dumps(poet(P166=["novalue"] * 200_000)).encode(), "20,000 statements"),
    "label.json": (lambda: json.dumps(poet(en="a" * 10**8)).encode(), "32 MB"),
    "deep.xml": (lambda: b"<entry>" * 10**6 + b"</entry>" * 10**6, "nested over 32"),
    "laughs.xml": (lambda: f'<!DOCTYPE a [<!ENTITY e0 "ha">{_LAUGHS}]><a>&e10;</a>'.encode(), "amplification"),
    "outside.xml": (lambda: b'<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><a>&e;</a>', "undefined entity"),
    "cell.csv": (lambda: b"generated,edited\na," + b"b" * 10**8, "field limit"),
    "zeros.csv": (lambda: b"\0" * 10**8, "no header row"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (_MEGABYTES * 10**6,) * 2)


@pytest.mark.parametrize("name", FILES)
def test_a_hostile_file_is_refused_in_one_line(name, tmp_path):
    content, cause = FILES[name]
    (tmp_path / "train").mkdir()
    (path := tmp_path / "train" / name).write_bytes(content())
    command = {"xml": ["webnlg", "stats", tmp_path], "csv": ["reuse", path]}.get(name[-3:], ["import", path])
    done = subprocess.run(
        [GERMO, *command], capture_output=True, text=True, check=False, timeout=_SECONDS, preexec_fn=capped
    )
    path.unlink()
    assert (done.returncode, len(done.stderr.splitlines()), cause in done.stderr) == (1, 1, True), done.stderr
