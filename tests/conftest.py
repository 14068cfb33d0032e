import pytest
from builders import write_vcf
from click.testing import CliRunner
from hypothesis import settings
from plain_segmenter import PlainGenome

from svrank.cli import main
from svrank.infer.model import Model
from svrank.reference import Reference
from svrank.variants import read_calls

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    return Reference()


@pytest.fixture(scope="session")
def plain_genome(reference):
    return PlainGenome(reference)


@pytest.fixture(scope="session")
def model():
    return Model(device="cpu")


@pytest.fixture
def read(tmp_path, reference):
    """Read records, written as `builders.record` writes them, into a table of events."""

    def read(*records, **options):
        return read_calls(write_vcf(tmp_path / "calls.vcf", records), reference, **options)

    return read


@pytest.fixture
def svrank():
    """Run a command in this process, and check its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
