"""python -m tests.drills.fuzzer PARSER FOLDER [libFuzzer's options]: fuzz one parser, guided by coverage."""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["generator", "reuse_metrics", "webapp"]):
    from tests.fuzzing import PARSERS, feed

name, folder, *options = sys.argv[1:]
(corpus := Path(folder, "corpus")).mkdir()
(corpus / "sample").write_bytes(PARSERS[name][1])
atheris.Setup([name, str(corpus), f"-artifact_prefix={folder}/", *options], lambda data: feed(name, data, Path(folder)))
atheris.Fuzz()
