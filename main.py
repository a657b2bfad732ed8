"""EpochLab: watch small neural networks learn."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path


def main() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    # The matrices are small; BLAS's own threads would only spin beside the window and the sweeps.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # looking for garbage every 700 objects would take a tenth of the start-up
    from engine import cli

    status = cli.main(sys.argv[1:], load_gui=lambda: import_module("gui.app"))
    gc.freeze()  # and looking for it on the way out would take a sixth of a short command
    return status


if __name__ == "__main__":
    sys.exit(main())
