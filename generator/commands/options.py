"""What the commands share: their options, their defaults and their way of failing."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

import click

from generator.errors import InputError
from generator.model_folder import ModelFiles, bundled_model
from generator.orders import Recipe
from generator.systems import SYSTEMS

if TYPE_CHECKING:
    from generator.summary import Generator
    from generator.wikidata.api import Wikis
    from generator.wikidata.sources import Source

_Command = TypeVar("_Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)


def _together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


language_option = click.option("--lang", "language_code", required=True, metavar="L", help="Such as ar or eo.")
model_option = click.option("--model", type=PATH, metavar="DIR", help="A model folder, in place of the live one.")
device_option = click.option("--device", default="auto", show_default=True, metavar="D", help="cpu, cuda or cuda:N.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
corpus_argument = click.argument("corpus_folder", type=PATH, metavar="CORPUS")
_USUAL = Recipe()
fitting_options = _together(
    click.option("--epochs", type=int, default=_USUAL.epochs, show_default=True, metavar="N", help="At most."),
    click.option("--seed", type=int, default=_USUAL.seed, show_default=True, metavar="N"),
    click.option("--hidden-size", type=int, metavar="N", help="The network's width. By default the system's own."),
    click.option("--batch-size", type=int, metavar="N", help="By default it grows with the corpus."),
    device_option,
)
# One for each field of a Recipe.
recipe_options = _together(
    click.option("--system", default=_USUAL.system, show_default=True, metavar="NAME", help=", ".join(SYSTEMS)),
    fitting_options,
    click.option(
        "--pattern-cap",
        type=float,
        default=_USUAL.pattern_cap,
        show_default=True,
        metavar="PERCENT",
        help="The most of the corpus that one sentence pattern may fill.",
    ),
)
# One for each field of a Plan.
plan_options = _together(
    click.option("--lang", "language", required=True, metavar="L", help="Such as ar or eo."),
    click.option("--articles", multiple=True, metavar="FILE...", help="CirrusSearch shards. Else the wiki's API."),
    click.option("--entities", multiple=True, metavar="FILE...", help="Wikidata's JSON dump. Else its API."),
    click.option("--size", type=int, metavar="N", help="A random sample of this many articles. Else all."),
    click.option("--sentences", type=int, default=1, show_default=True, metavar="1|2"),
    click.option("--workers", type=int, metavar="N", help="Processes that scan a dump. By default one a core."),
    click.option("--scheduler", metavar="ADDRESS", help="Scan on this Dask cluster."),
)


def _no_source() -> NoReturn:
    raise InputError("Give the items' facts with --entities FILE.")


def _no_wikis(language_code: str) -> NoReturn:
    raise InputError("Give both --articles and --entities, or use `germo corpus build`, which can ask the APIs.")


@dataclass(frozen=True)
class Defaults:
    """Where the commands look when they are given no file. `germo` sets its own."""

    source: Callable[[], Source] = _no_source
    live_model: Callable[[str], ModelFiles | None] = bundled_model
    wikis: Callable[[str], Wikis] = _no_wikis

    def entities(self, files: Sequence[Path]) -> Source:
        from generator.wikidata.dump import read_entities
        from generator.wikidata.sources import MemorySource

        return MemorySource(each for path in files for each in read_entities(path)) if files else self.source()

    def model(self, folder: Path | None, language_code: str, device: str) -> Generator:
        from generator.models import load_model

        if not (stored := folder or self.live_model(language_code)):
            raise InputError(f"No model is live for {language_code!r}. Give --model DIR, or promote one.")
        return load_model(stored, language_code, device)


pass_defaults = click.make_pass_decorator(Defaults, ensure=True)


class Commands(click.Group):
    """Turns any mistake in the input into one line on standard error."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(" ".join(str(error).split())) from error
        except click.exceptions.NoArgsIsHelpError:
            raise
        except click.UsageError as error:
            raise click.UsageError(error.format_message()) from error


class ListsFiles(click.Command):
    """Lets `--articles *.bz2` take all that the shell makes of it, which click's options cannot."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        listing = {name for each in self.params if each.multiple for name in each.opts}
        spelled: list[str] = []
        for word in args:
            is_further = not word.startswith("-") and len(spelled) > 1 and spelled[-2] in listing
            spelled += [spelled[-2], word] if is_further else [word]
        return super().parse_args(ctx, spelled)
