"""What editors made of the two models of a trial."""

from webapp.database import Database
from webapp.research.figures import Tally, figures
from webapp.research.selection import EVERYDAY, Selection
from webapp.retraining.lineup import Lineup
from webapp.tables import FinishedEdit


def trial_reuse(database: Database, language_code: str, lineup: Lineup) -> dict[str, Tally]:
    """Over the same days for both, or the live model would be judged on other editors."""
    if not lineup.trial:
        return {}
    selection = Selection(language=language_code, study=EVERYDAY, by="model")
    with database() as session:
        groups = figures(session, selection, FinishedEdit.finished >= lineup.trial_since).groups
    return {model: groups.get(model, Tally()) for model in (lineup.live, lineup.trial)}
