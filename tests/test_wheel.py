import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

SERVE_EVERYTHING = """
import re, sys
from inspector.web.app import PAGE_FILES, create_app
assert PAGE_FILES.is_relative_to(sys.argv[1]), PAGE_FILES
client = create_app().test_client()
paths = re.findall(r'(?:src|href)="(/[^"]+)"', client.get("/").text)
modules = re.findall(r'"[.]/([a-z]+[.]js)"', client.get("/static/main.js").text)
paths += ["/findings", *(f"/static/{name}" for name in modules)]
print(*(f"{client.get(path).status_code} {path}" for path in paths), sep="\\n")
"""


def test_an_installed_wheel_serves_the_whole_page(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", str(tmp_path)]
    subprocess.run([*pip, str(Path(__file__).parents[1])], check=True, capture_output=True)
    done = subprocess.run(
        [sys.executable, "-c", SERVE_EVERYTHING, str(tmp_path)],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    answers = done.stdout.splitlines()
    assert "200 /static/vendor/htmx.min.js" in answers, done.stderr
    assert [answer for answer in answers if not answer.startswith("200 ")] == []


def test_every_package_that_is_imported_is_declared():
    root = Path(__file__).parents[1]
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {
        re.split("[<>=]", line)[0].replace("-", "_").replace("pyyaml", "yaml") for line in project["dependencies"]
    }
    code = "\n".join(file.read_text(encoding="utf-8") for file in (root / "inspector").rglob("*.py"))
    imported = {a or b for a, b in re.findall(r"(?m)^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*$)", code)}
    assert imported - sys.stdlib_module_names - {"inspector", "_typeshed"} == declared
