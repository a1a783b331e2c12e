"""Fetches and assembles what a browser needs: Pyodide, NumPy, this library and the page's script."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import gatewood

HERE, LIBRARY = Path(__file__).parent, Path(gatewood.__file__).parent
NUMPY = "2.6.0"  # package.json pins the rest
WHEEL_FOR = "--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"  # that Pyodide's
PYODIDE_FILES = "pyodide.mjs pyodide.asm.mjs pyodide.asm.wasm pyodide-lock.json python_stdlib.zip"


def write(target: Path, cache: Path) -> None:
    """Write the runtime to ``target``. Downloads are kept in ``cache`` for the next build."""
    npm = shutil.which("npm")
    if npm is None:
        sys.exit(
            "Building the website needs npm, to fetch Pyodide and the editor. Install Node.js 26 or "
            "later, which includes npm, and build again. The course itself does not need it."
        )
    cache.mkdir(parents=True, exist_ok=True)
    for source in HERE / "package.json", LIBRARY / "widgets" / "stage.js", *HERE.glob("*.js"):
        shutil.copyfile(source, cache / source.name)
    _run(cache, npm, "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund")
    if not any(cache.glob(f"numpy-{NUMPY}-*.whl")):
        wheel = "--no-deps", "--only-binary=:all:", *WHEEL_FOR, f"numpy=={NUMPY}"
        _run(cache, sys.executable, "-m", "pip", "download", *wheel)

    (target / "pyodide").mkdir(parents=True, exist_ok=True)
    for name in PYODIDE_FILES.split():
        shutil.copyfile(cache / "node_modules" / "pyodide" / name, target / "pyodide" / name)
    for name in "worker.js", "live.css":
        shutil.copyfile(HERE / name, target / name)
    bundle = "page.js", "--bundle", "--minify", "--format=esm", f"--outfile={target / 'page.js'}"
    _run(cache, npm, "exec", "--no", "--", "esbuild", *bundle)
    licences = sorted((cache / "node_modules").glob("**/LICENSE"))
    notices = dict.fromkeys(path.read_text("utf-8") for path in licences)
    (target / "page.js.LICENSE.txt").write_text("\n\n".join(notices), "utf-8")
    _write_numpy(next(cache.glob(f"numpy-{NUMPY}-*.whl")), target / "numpy.zip")
    _write_library(target / "gatewood.zip")


def _run(folder: Path, *command: str) -> None:
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"`{' '.join(command)}` failed:\n{run.stderr}")


def _write_numpy(wheel: Path, target: Path) -> None:
    """The wheel without its tests, headers and type stubs, which are half of it."""
    with ZipFile(wheel) as whole, ZipFile(target, "w", ZIP_DEFLATED) as lean:
        for name in whole.namelist():
            if "/tests/" not in name and (name.endswith((".py", ".so")) or "/licenses/" in name):
                lean.writestr(name, whole.read(name))


def _write_library(target: Path) -> None:
    """The library's source, and lazy_loader, which its packages import."""
    lazy_loader = Path(find_spec("lazy_loader").origin).parent  # type: ignore[arg-type, union-attr]
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for package in LIBRARY, lazy_loader:
            for path in sorted([*package.rglob("*.py"), *package.rglob("*.pyi")]):
                archive.write(path, path.relative_to(package.parent))
