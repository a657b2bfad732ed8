"""`uv run --group benchmarks python -m tests.benchmarks [PART]...`, where a part is a module here."""

import os
import sys
from importlib import import_module

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

for part in sys.argv[1:] or ("training", "products", "agents", "scaling", "window"):
    print(f"\n## {part}\n")
    import_module(f"tests.benchmarks.{part}").main()
