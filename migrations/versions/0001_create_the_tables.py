"""Create the tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("central_id", sa.String(length=300), nullable=False),
        sa.Column("username", sa.String(length=255), nullable=False),
        sa.Column("token", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("role", sa.String(length=16), nullable=True),
        sa.Column("link", sa.String(length=32), nullable=True),
        sa.Column("link_expires", sa.DateTime(), nullable=True),
        sa.Column("api_token", sa.String(length=32), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_accounts")),
        sa.UniqueConstraint("api_token", name=op.f("uq_accounts_api_token")),
        sa.UniqueConstraint("central_id", name=op.f("uq_accounts_central_id")),
        sa.UniqueConstraint("link", name=op.f("uq_accounts_link")),
    )
    op.create_table(
        "drafts",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("editor", sa.String(length=32), nullable=False),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("finished_revision", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_drafts")),
    )
    with op.batch_alter_table("drafts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_drafts_created"), ["created"], unique=False)
        batch_op.create_index(batch_op.f("ix_drafts_editor"), ["editor"], unique=False)

    op.create_table(
        "entities",
        sa.Column("id", sa.String(length=24), nullable=False),
        sa.Column("document", sa.LargeBinary(length=16777215), nullable=True),
        sa.Column("fetched", sa.DateTime(), nullable=True),
        sa.Column("kind", sa.String(length=16), nullable=True),
        sa.Column("coverage", sa.Integer(), nullable=False),
        sa.Column("sites", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_entities")),
    )
    with op.batch_alter_table("entities", schema=None) as batch_op:
        batch_op.create_index("ix_entities_kind", ["kind", "coverage"], unique=False)

    op.create_table(
        "labels",
        sa.Column("entity", sa.String(length=24), nullable=False),
        sa.Column("language", sa.String(length=24), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("search_key", sa.String(length=100), nullable=False),
        sa.PrimaryKeyConstraint("entity", "language", name=op.f("pk_labels")),
    )
    with op.batch_alter_table("labels", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_labels_search_key"), ["search_key"], unique=False)

    op.create_table(
        "merges",
        sa.Column("source", sa.String(length=24), nullable=False),
        sa.Column("target", sa.String(length=24), nullable=False),
        sa.PrimaryKeyConstraint("source", name=op.f("pk_merges")),
    )
    op.create_table(
        "notes",
        sa.Column("name", sa.String(length=64), nullable=False),
        sa.Column("content", sa.LargeBinary(length=16777215), nullable=False),
        sa.Column("until", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_notes")),
    )
    op.create_table(
        "opt_outs",
        sa.Column("editor", sa.String(length=32), nullable=False),
        sa.PrimaryKeyConstraint("editor", name=op.f("pk_opt_outs")),
    )
    op.create_table(
        "studies",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("kind", sa.String(length=16), nullable=False),
        sa.Column("language", sa.String(length=24), nullable=True),
        sa.Column("created", sa.DateTime(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("instructions", sa.Text(), nullable=False),
        sa.Column("seed", sa.Integer(), nullable=False),
        sa.Column("tasks_each", sa.Integer(), nullable=False),
        sa.Column("lowest", sa.Integer(), nullable=False),
        sa.Column("highest", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_studies")),
    )
    op.create_table(
        "summaries",
        sa.Column("id", sa.String(length=32), nullable=False),
        sa.Column("item", sa.String(length=24), nullable=False),
        sa.Column("language", sa.String(length=24), nullable=False),
        sa.Column("model", sa.String(length=64), nullable=False),
        sa.Column("topic", sa.String(length=16), nullable=False),
        sa.Column("cause", sa.String(length=32), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("content", sa.LargeBinary(length=16777215), nullable=False),
        sa.Column("sheet", sa.LargeBinary(length=16777215), nullable=False),
        sa.Column("last_shown", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_summaries")),
    )
    with op.batch_alter_table("summaries", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_summaries_last_shown"), ["last_shown"], unique=False)

    op.create_table(
        "edits",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(length=32), nullable=False),
        sa.Column("editor", sa.String(length=32), nullable=False),
        sa.Column("withdrawn", sa.Boolean(), nullable=False),
        sa.Column("finished", sa.DateTime(), nullable=False),
        sa.Column("month", sa.String(length=7), nullable=False),
        sa.Column("language", sa.String(length=24), nullable=False),
        sa.Column("item", sa.String(length=24), nullable=False),
        sa.Column("topic", sa.String(length=16), nullable=False),
        sa.Column("model", sa.String(length=64), nullable=False),
        sa.Column("study", sa.String(length=32), nullable=True),
        sa.Column("uploaded", sa.Boolean(), nullable=False),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("category", sa.String(length=2), nullable=True),
        sa.Column("band", sa.Integer(), nullable=True),
        sa.Column("unmodified", sa.Double(), nullable=True),
        sa.Column("fates", sa.String(length=400), nullable=False),
        sa.ForeignKeyConstraint(["study"], ["studies.id"], name=op.f("fk_edits_study")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_edits")),
        sa.UniqueConstraint("key", name=op.f("uq_edits_key")),
    )
    with op.batch_alter_table("edits", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_edits_editor"), ["editor"], unique=False)
        batch_op.create_index(
            "ix_edits_fates",
            ["fates", "withdrawn", "uploaded", "language", "model", "topic", "study", "finished"],
            unique=False,
        )
        batch_op.create_index(batch_op.f("ix_edits_study"), ["study"], unique=False)
        batch_op.create_index(
            "ix_edits_tallies",
            [
                "month",
                "language",
                "model",
                "topic",
                "study",
                "category",
                "band",
                "withdrawn",
                "uploaded",
                "finished",
                "score",
                "unmodified",
            ],
            unique=False,
        )

    op.create_table(
        "participants",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("editor", sa.String(length=32), nullable=False),
        sa.Column("consented", sa.DateTime(), nullable=False),
        sa.Column("experience", sa.String(length=16), nullable=False),
        sa.ForeignKeyConstraint(["study"], ["studies.id"], name=op.f("fk_participants_study")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_participants")),
        sa.UniqueConstraint("editor", "study", name=op.f("uq_participants_editor")),
        sa.UniqueConstraint("study", "number", name=op.f("uq_participants_study")),
    )
    op.create_table(
        "publications",
        sa.Column("draft_id", sa.String(length=32), nullable=False),
        sa.Column("destination", sa.String(length=16), nullable=False),
        sa.Column("attempt", sa.String(length=32), nullable=False),
        sa.Column("started", sa.DateTime(), nullable=False),
        sa.Column("state", sa.String(length=16), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("refusal", sa.Text(), nullable=True),
        sa.Column("linked", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["draft_id"], ["drafts.id"], name=op.f("fk_publications_draft_id")),
        sa.PrimaryKeyConstraint("draft_id", "destination", name=op.f("pk_publications")),
    )
    op.create_table(
        "revisions",
        sa.Column("draft_id", sa.String(length=32), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("summary_id", sa.String(length=32), nullable=False),
        sa.Column("saved", sa.DateTime(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("wording", sa.Integer(), nullable=True),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("category", sa.String(length=2), nullable=True),
        sa.Column("tiles", sa.JSON(), nullable=False),
        sa.Column("method", sa.Integer(), nullable=False),
        sa.Column("request", sa.String(length=32), nullable=True),
        sa.ForeignKeyConstraint(["draft_id"], ["drafts.id"], name=op.f("fk_revisions_draft_id")),
        sa.ForeignKeyConstraint(["summary_id"], ["summaries.id"], name=op.f("fk_revisions_summary_id")),
        sa.PrimaryKeyConstraint("draft_id", "number", name=op.f("pk_revisions")),
        sa.UniqueConstraint("request", name=op.f("uq_revisions_request")),
    )
    with op.batch_alter_table("revisions", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_revisions_summary_id"), ["summary_id"], unique=False)

    op.create_table(
        "tasks",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("study", sa.String(length=32), nullable=False),
        sa.Column("unit", sa.Integer(), nullable=False),
        sa.Column("language", sa.String(length=24), nullable=False),
        sa.Column("condition", sa.String(length=64), nullable=False),
        sa.Column("content", sa.LargeBinary(length=16777215), nullable=False),
        sa.ForeignKeyConstraint(["study"], ["studies.id"], name=op.f("fk_tasks_study")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tasks")),
    )
    with op.batch_alter_table("tasks", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_tasks_study"), ["study"], unique=False)

    op.create_table(
        "assignments",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("task_id", sa.Integer(), nullable=False),
        sa.Column("shown", sa.DateTime(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.Column("answers", sa.JSON(none_as_null=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["participant_id"], ["participants.id"], name=op.f("fk_assignments_participant_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["task_id"], ["tasks.id"], name=op.f("fk_assignments_task_id")),
        sa.PrimaryKeyConstraint("participant_id", "position", name=op.f("pk_assignments")),
    )
    op.create_table(
        "edit_texts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("generated", sa.Text(), nullable=True),
        sa.Column("edited", sa.Text(), nullable=False),
        sa.Column("method", sa.Integer(), nullable=False),
        sa.Column("wording", sa.Integer(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=True),
        sa.Column("seconds", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["id"], ["edits.id"], name=op.f("fk_edit_texts_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_edit_texts")),
    )
