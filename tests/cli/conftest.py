import pytest
from click.testing import CliRunner

from fakeslurm.cli import main


@pytest.fixture
def invoke():
    """The `fakeslurm` command in this process, for what starts no cluster."""
    return lambda *args: CliRunner().invoke(main, [*map(str, args)], catch_exceptions=False)
