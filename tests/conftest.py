import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=30)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    """The folder with the real data sets, from LEMMALAB_DATA_DIR."""
    folder = os.environ.get("LEMMALAB_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the real data sets: set LEMMALAB_DATA_DIR to their folder")
    return Path(folder)
