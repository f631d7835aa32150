"""A stdio server that misbehaves in the way that its argument names."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

way = sys.argv[1]
PAGES = {
    None: {"tools": [{"name": "z", "inputSchema": "not an object", "x-own": 2**70}], "nextCursor": ""},
    "": {"tools": [{"name": "a", "description": f"hid\u200bden {os.environ.get('SHOP_TOKEN')}"}, 7]},
}

print("starting with", os.environ.get("SHOP_TOKEN"), file=sys.stderr, flush=True)
if way in ("hangs", "leaves-a-child"):
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(120)"], stdin=subprocess.DEVNULL)
    Path("pids").write_text(f"{os.getpid()} {child.pid}")
if way in ("noisy", "only-noise"):
    print("Listening \x1b[31mnow", flush=True)
if way in ("dies", "only-noise"):
    sys.exit("no database")
if way == "hangs":
    time.sleep(120)
for line in sys.stdin:
    request = json.loads(line)
    if request.get("method") == "initialize":
        result = {"protocolVersion": "2024-11-05", "serverInfo": {"name": "odd"}}
    elif request.get("method") == "tools/list":
        result = PAGES[None if way == "loops" else request["params"].get("cursor")]
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
