"""The services for a command. Their imports are slow, so they wait until a command needs them."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from webapp.services import Services


def open_services() -> Services:
    from webapp.services import Services
    from webapp.settings import Settings

    return Services.open(Settings.from_environment())
