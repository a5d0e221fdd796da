import gc
import os
import weakref

import pytest
from hypothesis import settings

os.environ["SDL_VIDEODRIVER"] = "dummy"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spare the garbage collector the imported modules, which would take a tenth of the time."""
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test out of the real user's data folder."""
    monkeypatch.setenv("PLAYGROUND_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


if os.name == "nt":

    @pytest.fixture(autouse=True)
    def no_idle_agents(monkeypatch):
        """End the processes of a test's agents with the test. Under Wine, idle ones slow all."""
        from playground.student_code.process import AgentProcess

        started, start = [], AgentProcess.__init__

        def noting(process, *given, **named):
            start(process, *given, **named)
            started.append(weakref.ref(process))

        monkeypatch.setattr(AgentProcess, "__init__", noting)
        yield
        for process in filter(None, (each() for each in started)):
            process.close()
