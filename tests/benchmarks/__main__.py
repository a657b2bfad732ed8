"""`uv run --group benchmarks python -m tests.benchmarks [PART]...`, where a part is a module here."""

import os
import subprocess
import sys

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# A process for each, so that one part's threads and memory do not count against the next.
for part in sys.argv[1:] or (
    "training",
    "products",
    "agents",
    "tables",
    "scaling",
    "launch",
    "window",
    "jumps",
    "large",
):
    print(f"\n## {part}\n", flush=True)
    subprocess.run([sys.executable, "-c", f"from tests.benchmarks.{part} import main; main()"], check=True)
