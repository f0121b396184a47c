#!/usr/bin/env python3
"""What cron calls. It takes the same arguments as `sintesis`."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    # cron knows nothing of the environment that `make install` made beside this file.
    installed = Path(__file__).resolve().parent / ".venv" / "bin" / "python"
    try:
        from sintesis.cli import main
    except ModuleNotFoundError:
        if not installed.exists():
            sys.exit(f"Sintesis Mingguan is not installed for {sys.executable}.\nRun `make install` beside this file.")
        os.execv(installed, [str(installed), "-m", "sintesis", *sys.argv[1:]])
    main()
