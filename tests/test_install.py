"""The package as users get it: built into a wheel by way of an sdist, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_everything_and_ranks(standard, article, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "tests"))
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, source], check=True, capture_output=True
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), site, "zip")

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}

    assert files(site / "cnatar") == files(source / "cnatar") | {"models" / path for path in files(source / "models")}
    code = f"import cnatar.cli; assert cnatar.__file__.startswith({str(site)!r}); cnatar.cli.main()"
    command = [sys.executable, "-c", code, "rank", article]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert output == f"{standard.rank(article)}\n"
