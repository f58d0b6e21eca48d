"""`python -m tests.screenshots [MODULE]...` makes the docs' pictures again."""

import pkgutil
import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

found = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
for name in sys.argv[1:] or [name for name in found if not name.startswith("_")]:
    with TemporaryDirectory() as folder:
        import_module(f"{__package__}.{name}").take(Path(folder))
