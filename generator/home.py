"""The folder that holds all of an installation's state."""

import os
from collections.abc import Mapping
from pathlib import Path

from platformdirs import user_data_path


def home(environment: Mapping[str, str] = os.environ) -> Path:
    return Path(environment.get("GERMO_HOME", "").strip() or user_data_path("germo")).expanduser()
