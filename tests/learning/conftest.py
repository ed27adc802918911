import pytest

import workup


@pytest.fixture
def build(tmp_path):
    """Builds a model from the text of a CSV file."""

    def build(text, **options):
        (path := tmp_path / "table.csv").write_text(text, "utf-8")
        return workup.build(path, **options)

    return build
