"""Coverage-guided fuzzing: `python tests/fuzz [TARGET] [SECONDS]`. With no target, each gets its turn.

The corpus, and the shortest input for each broken promise, are kept in tests/fuzz/found/.
"""

import json
import random
import subprocess
import sys
import traceback
from pathlib import Path

import atheris

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parents[1]))

BETWEEN_BOXES = b"\x1f\x1f"
ODD_VALUES = [None, True, 0, -1, 4.0, 2**64, 1e308, "", "\ud800", "\0", [], {}, [[]], [None], "{}", '{"a":']


def fuzz(name, seconds):
    """Never returns."""
    with atheris.instrument_imports(include=["inspector"], enable_loader_override=False):
        from tests.fuzz.seeds import seeds, words
        from tests.fuzz.targets import TARGETS

        for texts in seeds(name):  # so that what is imported lazily is instrumented too
            TARGETS[name](*texts)

    corpus, failures = _folder(name, "corpus"), _folder(name, "failures")
    for number, texts in enumerate(seeds(name)):
        (corpus / f"seed-{number}").write_bytes(BETWEEN_BOXES.join(map(_encoded, texts)))
    vocabulary, dictionary = words(name), corpus.with_name("dictionary")
    spelt = ("".join(f"\\x{byte:02x}" for byte in _encoded(word)) for word in vocabulary)
    dictionary.write_text("".join(f'"{word}"\n' for word in spelt), encoding="ascii")

    def try_one(data):
        try:
            TARGETS[name](*map(_decoded, data.split(BETWEEN_BOXES)))
        except Exception as error:
            _keep(data, error, failures)

    def mutate(data, most, seed):
        chance = random.Random(seed)
        changed = _with_a_value_replaced(data, vocabulary, chance) if chance.random() < 0.4 else None
        return changed if changed and len(changed) <= most else atheris.Mutate(data, most)

    flags = [f"-max_total_time={seconds}", f"-dict={dictionary}", f"-artifact_prefix={failures}/"]
    flags += ["-max_len=4096", "-timeout=10", "-verbosity=0", "-print_final_stats=1"]
    atheris.Setup([name, str(corpus), *flags], try_one, custom_mutator=mutate)
    atheris.Fuzz()


def _with_a_value_replaced(data, vocabulary, chance):
    """Changing bytes seldom leaves JSON sound, and so seldom gets past the parser."""
    parts = data.split(BETWEEN_BOXES)
    index = chance.randrange(len(parts))
    try:
        documents = [json.loads(line) for line in _decoded(parts[index]).split("\n") if line]
    except (ValueError, RecursionError):
        return None
    holders = [documents]
    for holder in holders:
        members = holder.values() if isinstance(holder, dict) else holder
        holders += [member for member in members if isinstance(member, dict | list)]
    new = json.loads(json.dumps(chance.choice(chance.choice([ODD_VALUES, vocabulary, holders]))))
    holder = chance.choice(holders)
    if isinstance(holder, dict):
        holder[chance.choice([*holder, chance.choice(vocabulary)])] = new
    else:
        at = chance.randrange(len(holder) + 1)
        holder[at : at + chance.randrange(2)] = [new]
    parts[index] = "\n".join(map(json.dumps, documents)).encode()
    return BETWEEN_BOXES.join(parts)


def _keep(data, error, failures):
    frame = traceback.extract_tb(error.__traceback__)[-1]
    file = failures / f"{Path(frame.filename).stem}-{frame.lineno}-{type(error).__name__}"
    if not file.exists():
        traceback.print_exception(error, limit=-3)
    if not file.exists() or len(data) < file.stat().st_size:
        file.write_bytes(data)


def _encoded(text):
    return text.encode("utf-8", "surrogatepass")


def _decoded(data):
    try:
        return data.decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _folder(name, kind):
    folder = HERE / "found" / name / kind
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def main(*words):
    if words[:1] == ("--child",):
        fuzz(*words[1:])
    from tests.fuzz.targets import TARGETS

    seconds = next((word for word in words if word.isdecimal()), "60")
    names = [word for word in words if not word.isdecimal()] or list(TARGETS)
    if not set(names) <= set(TARGETS):
        sys.exit(f"usage: python tests/fuzz [{'|'.join(TARGETS)}] [SECONDS]")
    faults = []
    for name in names:
        failures = _folder(name, "failures")
        for earlier in failures.iterdir():  # tried again, and so found again unless it was mended
            earlier.replace(_folder(name, "corpus") / earlier.name)
        print(f"Fuzzing {name} for {seconds} s", flush=True)
        done = subprocess.run([sys.executable, HERE, "--child", name, seconds])
        faults += [*map(str, failures.iterdir())] or ([f"{name} stopped early"] if done.returncode else [])
    sys.exit("\n".join(["Broken promises:", *faults]) if faults else 0)


main(*sys.argv[1:])
