"""A row in every table, of any version of the schema, with values that databases are known to spoil."""

from datetime import datetime

import sqlalchemy as sa

AWKWARD = "ĉ ع 🌱 \0 \uffff0 \\ '\"\r\n\u202e "


def fill(session, tables, words=AWKWARD, microsecond=123456):
    values = {
        sa.Boolean: True,
        sa.Integer: 7,
        sa.Float: 0.1 + 0.2,
        sa.DateTime: datetime(2027, 1, 31, 23, 59, 59, microsecond),  # noqa: DTZ001
        sa.JSON: {"words": words},
    }

    def value(column):
        if isinstance(column.type, sa.String):
            return words[: column.type.length]
        return next((each for kind, each in values.items() if isinstance(column.type, kind)), bytes(range(256)))

    for table in tables:
        row = {column.name: value(column) for column in table.columns}
        session.execute(sa.insert(table), row)


def contents(database, tables):
    with database() as session:
        return {each.name: sorted(session.execute(sa.select(each)), key=repr) for each in tables}
