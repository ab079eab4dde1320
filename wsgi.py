"""The entry point for a WSGI server: `gunicorn wsgi:app`."""

from webapp.app import create_app
from webapp.settings import Settings

app = application = create_app(Settings.from_environment())
