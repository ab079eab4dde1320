"""Make MariaDB and PostgreSQL keep and compare text as SQLite does, and count each account's sign-outs."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

# With any other collation, ĉ equals c, or "a " equals "a".
_EXACT = "CHARACTER SET utf8mb4 COLLATE utf8mb4_nopad_bin"
_TABLES = """accounts assignments comparisons drafts edit_texts edits entities jobs labels merges model_parts models
notes opt_outs participants promotions publications revisions studies summaries tasks trials""".split()
# MariaDB converts no column that a foreign key joins.
_KEYS_OF_TEXT = [
    ("edits", "study", "studies"),
    ("participants", "study", "studies"),
    ("tasks", "study", "studies"),
    ("publications", "draft_id", "drafts"),
    ("revisions", "draft_id", "drafts"),
    ("revisions", "summary_id", "summaries"),
    ("model_parts", "model", "models"),
    ("promotions", "model", "models"),
    ("trials", "model", "models"),
]


def upgrade() -> None:
    dialect = op.get_bind().dialect.name
    if dialect == "mariadb":
        _suit_mariadb()
    if dialect == "postgresql":
        _suit_postgresql()
    sign_outs = sa.Column("sign_outs", sa.Integer(), nullable=False, server_default="0")
    op.add_column("accounts", sign_outs, if_not_exists=dialect == "mariadb" or None)


def _suit_postgresql() -> None:
    inspector = sa.inspect(op.get_bind())
    for table in _TABLES:
        for each in inspector.get_columns(table):
            if isinstance(each["type"], sa.VARCHAR):
                op.alter_column(table, each["name"], type_=sa.Text())
    op.alter_column("labels", "search_key", type_=sa.Text(collation="C"))


def _suit_mariadb() -> None:
    """MariaDB cannot roll a change of schema back, so each step here can be run twice."""
    op.execute(f"ALTER DATABASE {_EXACT}")
    for table, column, _ in _KEYS_OF_TEXT:
        op.execute(f"ALTER TABLE {table} DROP FOREIGN KEY IF EXISTS fk_{table}_{column}")
    inspector = sa.inspect(op.get_bind())
    for table in _TABLES:
        changes = [f"CONVERT TO {_EXACT}"]
        for each in inspector.get_columns(table):
            if wider := {"TEXT": "MEDIUMTEXT", "DATETIME": "DATETIME(6)"}.get(type(each["type"]).__name__):
                changes.append(f"MODIFY `{each['name']}` {wider} {'NULL' if each['nullable'] else 'NOT NULL'}")
        op.execute(f"ALTER TABLE {table} {', '.join(changes)}")
    for table, column, parent in _KEYS_OF_TEXT:
        op.create_foreign_key(f"fk_{table}_{column}", table, parent, [column], ["id"])
