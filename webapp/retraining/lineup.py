"""Which models serve a language, and the only ways in which that changes."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, select, update

from generator.errors import InputError
from generator.model_folder import ModelFiles
from generator.summary import NO_MODEL
from webapp.database import Database
from webapp.retraining.archive import Archive, bundled_record
from webapp.retraining.comparisons import stored_comparison
from webapp.tables import Promotion, Trial, now


class Lineup(NamedTuple):
    live: str
    # What a rollback would restore, and the promotion that it would undo.
    previous: str | None = None
    promotion: int | None = None
    # The model that serves `share` per cent of editors.
    trial: str | None = None
    share: int = 0
    trial_since: datetime | None = None


@dataclass(frozen=True)
class Lineups:
    database: Database
    archive: Archive

    def __getitem__(self, language_code: str) -> Lineup:
        standing = select(Promotion).filter_by(language=language_code, undone=None).order_by(Promotion.id.desc())
        with self.database() as session:
            promotions, trial = session.scalars(standing.limit(2)).all(), session.get(Trial, language_code)
        bundled = bundled_record(language_code)
        models = [*(each.model for each in promotions), bundled.id if bundled else NO_MODEL]
        lineup = Lineup(models[0], models[1], promotions[0].id) if promotions else Lineup(models[0])
        return lineup._replace(trial=trial.model, share=trial.share, trial_since=trial.since) if trial else lineup

    def live_files(self, language_code: str) -> ModelFiles | None:
        live = self[language_code].live
        return None if live == NO_MODEL else self.archive.files(live)

    def promote(self, model_id: str, *, force: bool = False) -> None:
        """It ends any trial, whose question was about the model that is now replaced."""
        language_code = self._admit(model_id, force=force)
        with self.database.begin() as session:
            session.execute(delete(Trial).filter_by(language=language_code))
            session.add(Promotion(language=language_code, model=model_id, forced=force))

    def roll_back(self, language_code: str, promotion: int | None = None) -> str:
        """Gives the model now live. A page names the `promotion` that it showed, so a double click undoes only one."""
        lineup = self[language_code]
        if not lineup.promotion:
            raise InputError(f"No model has been promoted for {language_code!r}, so there is nothing to roll back.")
        if promotion not in (None, lineup.promotion):
            raise InputError(f"{lineup.live} has gone live since the page was opened, and nothing was changed.")
        with self.database.begin() as session:
            session.execute(update(Promotion).filter_by(id=lineup.promotion, undone=None).values(undone=now()))
            session.execute(delete(Trial).filter_by(language=language_code))
        return self[language_code].live

    def start_trial(self, model_id: str, share: int, *, force: bool = False) -> None:
        if not 0 < share < 100:
            raise InputError("A trial's share is from 1 to 99 per cent of editors.")
        language_code = self._admit(model_id, force=force)
        with self.database.begin() as session:
            running = session.get(Trial, language_code)
            since = running.since if running and running.model == model_id else now()
            session.merge(Trial(language=language_code, model=model_id, share=share, since=since))

    def end_trial(self, language_code: str) -> None:
        with self.database.begin() as session:
            session.execute(delete(Trial).filter_by(language=language_code))

    def _admit(self, model_id: str, *, force: bool) -> str:
        """Gives its language, if the model may meet editors. No `force` lets a damaged one through."""
        files = self.archive.files(model_id)
        language_code = files.manifest.language
        if (live := self[language_code].live) == model_id:
            raise InputError(f"{model_id} is live already.")
        if not force:
            if not (comparison := stored_comparison(self.database, model_id, live)):
                raise InputError(f"{model_id} has not been compared with the live model, {live}. Compare them first.")
            if objections := comparison.objections:
                raise InputError(f"{model_id} is refused: {'; '.join(objections)}. To overrule this, force it.")
        # The package's model must stay to be had after an upgrade replaces it.
        self.archive.add(files)
        return language_code
