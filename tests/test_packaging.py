import os
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.pipeline.lakes import column

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_the_demo_outside_the_checkout_without_pytorch_or_airflow(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    assert sum(path.stat().st_size for path in (site / "ingaflow" / "models").rglob("*")) < 30_000_000
    for absent in ("torch", "airflow"):
        (site / f"{absent}.py").write_text("raise ImportError")
    env = {**os.environ, "PYTHONPATH": str(site)}
    where = subprocess.check_output([sys.executable, "-c", "import ingaflow; print(ingaflow.__file__)"], env=env)
    assert where.decode().startswith(str(site))
    subprocess.run([sys.executable, "-m", "ingaflow", "demo"], cwd=tmp_path, env=env, check=True)
    assert column(tmp_path / "data", "SELECT count(*) FROM chain_links")[0] > 0
