"""Alembic runs this inside the transaction that the store opened."""

from alembic import context

from recommender.store.tables import PaperRow

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=PaperRow.metadata,
    render_as_batch=True,
)
context.run_migrations()
