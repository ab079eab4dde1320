import json
import subprocess
import sys

import pytest

CLEAN = 'generated,edited\n"a b c, d",a b c x\ne f g,h\n'


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        (tmp_path / "pairs.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "pairs.csv"

    return saved


def test_a_result_a_line_and_a_total(run, saved):
    first, second = map(json.loads, run("reuse", saved(CLEAN), "--json").splitlines())
    assert first == {"score": 0.6, "category": "PD", "tiles": [{"generated": 0, "edited": 0, "length": 3}]}
    assert second["category"] == "ND"
    assert run("reuse", saved(CLEAN)).endswith("WD 0 (0.0%), PD 1 (50.0%), ND 1 (50.0%)\n")


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffGenerated;Edited\r\na b c, d;a b c x\r\n;\r\ne f g;h\r\n",
        "Study of 2026\n\nid\t edited \tGENERATED\n1\ta b c x\ta b c, d\n2\th\te f g",
        'generated, edited\n"a b c, d", "a b c x"\ngenerated,edited\ne f g,h,,\n',
    ],
)
def test_a_file_as_people_save_it(run, saved, content):
    assert run("reuse", saved(content), "--json") == run("reuse", saved(CLEAN), "--json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "no header row"),
        ("generated,edited\n", "no rows"),
        ("generated,edited\na,b\nc, d,e\n", "line 3: more cells"),
        ("generated,edited\na\n", "line 2: fewer cells"),
        ('generated,edited\na,"b\nc,d\n', "line 2: not valid CSV"),
        ("generated,edited,edited\na,b,c\n", "two columns"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_doubtful_file_is_refused(refused, saved, content, message):
    assert message in refused("reuse", saved(content))


def test_it_loads_neither_torch_nor_flask():
    check = "import sys, webapp.cli; print({'torch', 'flask', 'sqlalchemy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
