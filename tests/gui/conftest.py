import threading

import pytest
from PySide6.QtCore import QEvent, Qt

from engine.scenarios import SCENARIOS
from gui import themes
from gui.app import application
from gui.memory import Memory
from gui.window import Window
from tests.gui.driver import Driver, wait_until


@pytest.fixture(scope="session")
def qapp():
    app = application()
    app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    return app


@pytest.fixture
def launch(qapp, qtbot, tmp_path, caplog):
    """Opens a window. Afterwards, no thread may be left and no error logged."""
    windows = []

    def launch(name="and", size=(1280, 720)):
        windows.append(Window(SCENARIOS[name], Memory(tmp_path / "memory")))
        windows[-1].resize(*size)
        return Driver(windows[-1])

    yield launch
    for window in windows:
        window.files.may_quit = lambda: True
        window.close()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    themes.apply(themes.Theme())
    wait_until(lambda: not any(thread.name.startswith("epochlab") for thread in threading.enumerate()), 30)
    assert not [record.exc_text for record in caplog.get_records("call") if record.name == "epochlab"]
