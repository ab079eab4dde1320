"""The peers' side of each race. It runs in their own environment, and answers each job named on its input in seconds.

The toolkit is OpenNMT-py. Its weights are random, so a sentence is held to its length.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import torch

# The thesis's Esperanto model (6.3.1), its average item and summary (Table 4.10), and its batch.
HIDDEN, WORDS, SOURCE_WORDS, TRIPLES, STEPS, BEAM, BATCH = 500, 20_000, 10_000, 11, 26, 5, 85


@cache
def _model(device: str) -> tuple[Any, Any]:
    from onmt import opts
    from onmt.inputters.inputter import dict_to_vocabs
    from onmt.model_builder import build_base_model
    from onmt.utils.parse import ArgumentParser

    parser = ArgumentParser()
    opts.train_opts(parser)
    # A mean encoder and no input feeding are its cheapest settings, and the nearest to the thesis.
    sizes = f"--hidden_size {HIDDEN} --word_vec_size {HIDDEN} --layers 1"
    options = parser.parse_args(
        f"--data none --src_vocab none --rnn_type GRU --encoder_type mean --input_feed 0 {sizes}".split()
    )
    ArgumentParser.update_model_opts(options)
    options.dropout, options.attention_dropout = [0.2], [0.0]
    special = ["<unk>", "<blank>", "<s>", "</s>"]
    tokens = {side: [*special, *map(str, range(size - 4))] for side, size in (("src", SOURCE_WORDS), ("tgt", WORDS))}
    vocabularies = dict_to_vocabs(tokens | {"data_task": "seq2seq", "decoder_start_token": "<s>"})
    model = build_base_model(options, vocabularies).to(device)
    for parameter in model.parameters():
        parameter.data.uniform_(-0.1, 0.1)
    # The mean encoder hands over an LSTM's pair of states.
    model.encoder.register_forward_hook(lambda _, __, output: (output[0], output[1][0].contiguous(), output[2]))
    return model, vocabularies


def _source(size: int, device: str) -> dict[str, torch.Tensor]:
    tokens = torch.randint(4, SOURCE_WORDS, (size, 3 * TRIPLES, 1), device=device)
    return {"src": tokens, "srclen": torch.full((size,), 3 * TRIPLES, device=device)}


def decode(size: int, device: str) -> Callable[[], object]:
    from onmt.translate import GNMTGlobalScorer, Translator

    model, vocabularies = _model(device)
    settings = {"beam_size": BEAM, "min_length": STEPS, "max_length": STEPS, "max_length_ratio": 0}
    scorer, gpu = GNMTGlobalScorer(0, 0, "none", "none"), 0 if device == "cuda" else -1
    translator = Translator(model.eval(), vocabularies, gpu=gpu, global_scorer=scorer, **settings)
    return lambda: translator.translate_batch(_source(size, device), attn_debug=False)


def learn(size: int, device: str) -> Callable[[], object]:
    model = _model(device)[0].train()
    optimiser = torch.optim.Adam(model.parameters(), fused=True)

    def update() -> float:
        source, target = _source(size, device), torch.randint(4, WORDS, (size, STEPS + 1, 1), device=device)
        optimiser.zero_grad()
        states, _ = model(source["src"], target, source["srclen"])
        loss = torch.nn.functional.cross_entropy(model.generator(states.flatten(0, 1)), target[:, 1:].flatten())
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        return loss.item()

    return update


def tile(pairs: list[tuple[list[str], list[str]]], device: str) -> Callable[[], object]:
    from gst_calculation import gst

    return lambda: [gst.calculate(one, other, 3) for one, other in pairs]


def scan(path: str, device: str) -> Callable[[], object]:
    from qwikidata.json_dump import WikidataJsonDump

    return lambda: sum(1 for _ in WikidataJsonDump(path))


def main() -> None:
    torch.set_num_threads(1)
    jobs: dict[str, Callable[[Any, str], Callable[[], object]]] = {
        each.__name__: each for each in (decode, learn, tile, scan)
    }
    for name, argument, device, rounds in map(json.loads, sys.stdin):
        job, times = jobs[name](argument, device), []
        for _ in range(rounds):
            start = time.perf_counter()
            job()
            times.append(time.perf_counter() - start)
        # The first round also warms up.
        print(json.dumps(times[1:] or times), flush=True)


if __name__ == "__main__":
    main()
