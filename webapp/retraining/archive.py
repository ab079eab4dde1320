"""Every model on record. They lie in the database, so a worker on another machine needs no shared disk."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import msgspec
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from generator.errors import InputError
from generator.model_folder import ModelFiles, bundled_model
from webapp.database import Database
from webapp.tables import ModelPart, StoredModel

# MariaDB refuses a packet of over 16 MB, and a driver may double a blob by escaping it.
_PART_BYTES = 4 * 2**20


@dataclass(frozen=True)
class Archive:
    database: Database

    def add(self, model: ModelFiles) -> StoredModel:
        """The id is a digest, so a model that is here already is the same one."""
        row = _record(model)
        parts = [
            ModelPart(model=row.id, name=name, number=number, data=data[start : start + _PART_BYTES])
            for name, data in model.files.items()
            for number, start in enumerate(range(0, len(data) or 1, _PART_BYTES))
        ]
        with suppress(IntegrityError), self.database.begin() as session:
            session.add(row)
            session.flush()
            session.add_all(parts)
        return row

    def records(self, language_code: str) -> list[StoredModel]:
        """The latest first, and last the one in the package."""
        with self.database() as session:
            query = select(StoredModel).filter_by(language=language_code).order_by(StoredModel.added.desc())
            stored = list(session.scalars(query))
        bundled = bundled_record(language_code)
        return [each for each in stored if not bundled or each.id != bundled.id] + ([bundled] if bundled else [])

    def record(self, model_id: str) -> StoredModel:
        if found := next((each for each in self.records(model_id.rpartition("-")[0]) if each.id == model_id), None):
            return found
        raise InputError(f"There is no model {model_id[:40]!r}. `germo models list` shows them.")

    def files(self, model_id: str) -> ModelFiles:
        record = self.record(model_id)
        if record is bundled_record(record.language) and (bundled := bundled_model(record.language)):
            return bundled
        files: dict[str, bytes] = defaultdict(bytes)
        with self.database() as session:
            for part in session.scalars(select(ModelPart).filter_by(model=model_id).order_by(ModelPart.number)):
                files[part.name] += part.data
        return ModelFiles(model_id, dict(files))


@cache
def bundled_record(language_code: str) -> StoredModel | None:
    return _record(model) if (model := bundled_model(language_code)) else None


def _record(model: ModelFiles) -> StoredModel:
    manifest = model.manifest
    settings = manifest.training | {
        "items": len(model.trained_on),
        "hidden_size": manifest.system.hidden_size,
        "faithful": manifest.system.faithful,
    }
    return StoredModel(
        id=manifest.id, language=manifest.language, settings=msgspec.to_builtins(settings), scores=model.scores
    )
