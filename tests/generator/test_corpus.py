"""Building a corpus from dumps and from the APIs."""

import bz2
import errno
import gzip
import json
import os
import signal
import time
from collections import Counter

import pytest
from distributed import LocalCluster

from generator import processes
from generator.corpus import Corpus, build, crawl, scan, split_of
from generator.corpus.trimming import Detail, trim
from generator.errors import InputError
from generator.orders import Plan
from generator.progress import Stage, Step
from generator.wikidata.dump import read_entities
from generator.wikidata.entities import Entity
from generator.wikidata.facts import gather
from generator.wikidata.sources import MemorySource
from tests.corpora import article, as_shard, page, write_dumps
from tests.services import wikimedia
from tests.wikibase import WORLD, as_dump, entity, village

ARTICLES = list(map(article, range(60)))


def lines(folder):
    return {line.item: line.sentence for split in ("train", "valid", "test") for line in Corpus(folder).lines(split)}


def held(folder):
    return {each.id: each.document for each in read_entities(folder / "entities.json.gz")}


@pytest.fixture
def out(tmp_path):
    (tmp_path / "made").mkdir()
    return tmp_path / "made" / "corpus"


@pytest.fixture
def building(out):
    return "corpus", "build", "--lang", "eo", "--out", out


def test_from_dumps_with_all_that_is_skipped_counted(run, building, out, tmp_path):
    odd = [entity("Q1", P31="Q4167410"), entity("Q2", eo="Malplena")]
    pages = [page(each, "Bo estas io ajn.") for each in ("Q1", "Q2", "Q3", "Q5000", None)]
    pages += [page("Q4", "Jen la urboj.", title="Listo de urboj"), page("Q6", "Bo povas signifi: urbo, rivero.")]
    pages += [page("Q7", "Bo estas ŝablono.", namespace=10), page("Q8", "")]
    run(*building, *write_dumps(tmp_path, ARTICLES, [*WORLD, *odd], pages))
    assert lines(out) == {item["id"]: sentence for item, sentence in ARTICLES}
    assert list(Corpus(out).origin.skipped.values()) == [1] * 9
    assert all(split_of(line.item) == name for name in ("train", "test") for line in Corpus(out).lines(name))
    assert {"Q79", "Q49757"} <= held(out).keys()
    assert "Q7432" not in held(out)
    assert list(out.parent.iterdir()) == [out]


def test_the_split_is_85_10_5_and_fixed():
    shares = Counter(split_of(f"Q{number}") for number in range(20_000))
    assert [round(shares[name] / 200) for name in ("train", "valid", "test")] == [85, 10, 5]
    assert [split_of(each) for each in ("Q1", "Q2", "Q23")] == ["train", "valid", "test"]


def test_whole_chains_come_in_two_passes(run, building, out, tmp_path):
    taxa = [entity(f"Q{700 + at}", P171=f"Q{701 + at}", P105="Q35409") for at in range(30)]
    units = [
        entity("Q800", P131="Q801", P31="Q515"),
        entity("Q801", P131="Q802"),
        entity("Q802", P17="Q38", P31="Q6465"),
    ]
    articles = [(entity("Q699", P171="Q700"), "Bo estas birdo."), (village(P131="Q800"), "Bo estas vilaĝo.")]
    run(*building, *write_dumps(tmp_path, articles, [*WORLD, *reversed(taxa), *units]))
    assert {"Q729", "Q35409", "Q802", "Q6465"} <= held(out).keys()


def test_shards_may_be_listed_and_a_damaged_line_is_survived(run, building, out, tmp_path):
    pages = [page(item["id"], text) for item, text in ARTICLES]
    (tmp_path / "a.json").write_bytes(as_shard(pages[:30]) + b'{"title": "cut\n\xff\xfe\n')
    (tmp_path / "b.json.gz").write_bytes(gzip.compress(as_shard(pages[30:])))
    dump = as_dump([*WORLD, *(item for item, _ in ARTICLES)]).splitlines()
    dump[1], dump[-2] = dump[1][:60], dump[-2].replace(b'"labels"', b"labels")
    dump[-3] = dump[-3].replace(b"normal", b"norm\xe9l")
    (tmp_path / "all.json.bz2").write_bytes(bz2.compress(b"\n".join(dump)))
    shards = (tmp_path / "a.json", tmp_path / "b.json.gz")
    assert "5 damaged line" in run(*building, "--articles", *shards, "--entities", tmp_path / "all.json.bz2")
    assert len(lines(out)) == 58


def test_a_larger_sample_holds_a_smaller_one(run, building, out, tmp_path):
    samples = []
    for size in (1, 20):
        run(*building, *write_dumps(tmp_path, ARTICLES), "--size", size)
        samples.append(set(lines(out)))
    assert (list(map(len, samples)), samples[0] < samples[1]) == ([1, 20], True)


def test_mistakes_leave_the_old_corpus_and_nothing_else(run, refused, building, out, tmp_path, monkeypatch):
    _, shard, _, dump = options = write_dumps(tmp_path, ARTICLES)
    run(*building, *options)
    before = held(out)
    for whole in (shard, dump):
        (tmp_path / f"cut-{whole.name}").write_bytes(whole.read_bytes()[:-200])
    (tmp_path / "cut.json").write_bytes(gzip.decompress(dump.read_bytes())[:-300])
    for articles, entities, cause in [
        (shard, tmp_path / "cut.json", "cut short"),
        (tmp_path / "nowhere", dump, "no such file"),
        (shard, tmp_path, "is a folder"),
        (dump, dump, "not a CirrusSearch"),
        (shard, shard, "not Wikidata's JSON dump"),
        (tmp_path / f"cut-{shard.name}", dump, "Fetch it again"),
        (shard, tmp_path / f"cut-{dump.name}", "Fetch it again"),
    ]:
        assert cause in refused(*building, "--articles", articles, "--entities", entities)
    assert "GERMO_CONTACT" in refused(*building)
    assert "Size is not usable" in refused(*building, *options, "--size", 0)
    assert "not a corpus's" in refused(*building[:-1], tmp_path, *options)

    def fill_the_disk(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(build, "_write_splits", fill_the_disk)
    assert "The disk is full" in refused(*building, *options)
    assert (held(out), list(out.parent.iterdir())) == (before, [out])


def test_trimming_changes_no_sentence(shared_data, models):
    """Training must see an item as serving will."""
    whole = [each for path in sorted((shared_data / "dumps").glob("*20*")) for each in read_entities(path)]
    whole = MemorySource([*read_entities(shared_data / "ar" / "entities.json.gz"), *whole])
    items = [each for each in whole if each.descriptions and each.id[0] == "Q"][::3]
    facts = gather(whole, [each.id for each in items])
    for model in models.values():
        values = {key: trim(each, Detail.VALUE, ()) for key, each in facts[items[0].id].related.items()}
        related = {key: Entity(each.document) for key, each in values.items()}
        trimmed = [Entity(trim(each, Detail.ITEM, model.language.chain).document) for each in items]
        summaries = model.summarise(list(facts.values()))
        assert model.summarise([type(facts[each.id])(each, related) for each in trimmed]) == summaries
        assert sum(bool(each.text) for each in summaries) > 50
    assert sum(len(each.document) for each in trimmed) < 0.6 * sum(len(each.document) for each in items)


def test_helper_processes_build_the_same_corpus(run, building, out, tmp_path, monkeypatch):
    options = write_dumps(tmp_path, ARTICLES)
    run(*building, *options)
    alone = held(out)
    monkeypatch.setattr(build, "_SMALL_DUMP_BYTES", 0)
    monkeypatch.setattr(scan, "_BATCH_BYTES", 2000)
    run(*building, *options, "--workers", 2)
    assert held(out) == alone


def test_dask_builds_the_same_corpus_though_a_worker_is_killed(run, building, out, tmp_path, monkeypatch):
    _, shard, _, dump = options = write_dumps(tmp_path, list(map(article, range(600))))
    run(*building, *options)
    alone, killed = held(out), []
    monkeypatch.setattr(scan, "_BATCH_BYTES", 20_000)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1") as cluster:

        def kill_one(event):
            if isinstance(event, Step) and event.stage is Stage.ITEMS and event.done and not killed:
                killed.append(cluster.workers[0].pid)
                os.kill(killed[0], signal.SIGKILL)

        plan = Plan(language="eo", articles=(str(shard),), entities=(str(dump),), scheduler=cluster.scheduler_address)
        build.build_corpus(plan, out, pytest.fail, kill_one)
        assert killed
        assert held(out) == alone
        monkeypatch.setattr(processes, "_PATIENCE_SECONDS", 0.5)
        # The killed worker is being replaced, and must not come back after the others have gone.
        while cluster.workers[0].pid in (None, *killed) or len(cluster.scheduler.workers) < 2:
            time.sleep(0.05)
        with processes.dask_pool(cluster.scheduler_address) as pool:
            cluster.scale(0)
            while cluster.scheduler.workers:
                time.sleep(0.05)
            with pytest.raises(InputError, match="no workers"):
                list(pool.map(abs, [1]))


def test_statistics(run, building, out, tmp_path):
    run(*building, *write_dumps(tmp_path, ARTICLES))
    figures = json.loads(run("corpus", "stats", out, "--json"))
    # A poet has five triples and a village two, and their sentences have 10 and 11 tokens.
    assert (figures["articles"], figures["predicates"]) == (60, 6)
    assert figures["triples"] == {"mean": 3.5, "deviation": 1.5, "most": 5}
    assert (figures["tokens"]["mean"], figures["aligned_articles"]) == (10.5, 100)
    assert figures["aligned_tokens"] == round(100 * (5 + 3) / 21, 1)
    assert figures["common_predicates"][0] == {"id": "P31", "label": "", "percent": round(100 * 2 / 7, 2)}
    assert figures["common_in_summaries"][0]["percent"] == 25
    assert "Tokens in a mention" in run("corpus", "stats", out)


@pytest.fixture
def wiki(wikidata, monkeypatch):
    wikidata.publish(ARTICLES)
    monkeypatch.setenv("GERMO_WIKIPEDIA_EO_URL", f"{wikidata.url}/wiki/api.php")
    monkeypatch.setattr(crawl, "BACKING_OFF", (0, 0))
    return wikidata


def test_the_apis_give_what_the_dumps_give(run, building, out, tmp_path, wiki):
    wiki.merged["Q9"] = "Q5001"
    wiki.pages[1]["pageprops"]["wikibase_item"] = "Q9"
    run(*building)
    from_apis = lines(out), set(held(out))
    assert all(each["maxlag"] == "5" for each in wiki.requests)
    assert all("operator@example.org" in agent for agent in wiki.agents)
    run(*building, *write_dumps(tmp_path, ARTICLES))
    assert (lines(out), set(held(out)) - {"Q6256"}) == (from_apis[0], from_apis[1] - {"Q6256"})
    run(*building, "--size", 25)
    assert len(lines(out)) == 25


def test_a_build_that_was_broken_off_resumes(run, refused, building, out, wiki):
    wiki.fault = lambda: wikimedia.down() if len(wiki.requests) > 5 else None
    assert "run this again to resume" in refused(*building)
    answered, wiki.requests, wiki.fault = wiki.requests[:5], [], None
    assert not out.exists()
    run(*building)
    assert (len(lines(out)), list(out.parent.iterdir())) == (60, [out])
    assert not any(each in answered for each in wiki.requests)


def test_it_waits_when_told_to_and_keeps_to_the_rate(run, building, wiki, monkeypatch):
    pauses = []
    monkeypatch.setattr(crawl.time, "sleep", pauses.append)
    monkeypatch.setattr(crawl, "REQUESTS_A_MINUTE", 6)
    wiki.fault = lambda: {2: wikimedia.limiting(), 3: wikimedia.lagging()}.get(len(wiki.requests))
    run(*building)
    assert pauses[:2] == [120, 10]
    assert len(pauses[2:]) == len(wiki.requests) - 6
    assert all(50 < each <= 60 for each in pauses[2:])


def test_a_real_mediawiki_is_read(run, building, out, wikimedia, wikipedias):
    for item, sentence in ARTICLES[:3]:
        wikipedias["eo"].write(f"Korpuso {item['id']}", f"{{{{#item:{item['id']}}}}}\n{sentence} Dua frazo sekvas.")
    wikimedia.add(*(item for item, _ in ARTICLES[:3]))
    for options in ((), ("--size", 50)):
        run(*building, *options)
        assert lines(out) == {item["id"]: sentence for item, sentence in ARTICLES[:3]}
