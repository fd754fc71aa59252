import json
import os
import sys
import time
import uuid
from pathlib import Path

draft = Path(os.environ["ZIG_REQUESTS"], uuid.uuid4().hex)
draft.write_text(json.dumps([os.getcwd(), sys.argv[1:]]), "ascii")
draft.rename(draft.with_suffix(".request"))
while not draft.with_suffix(".reply").exists():
    time.sleep(0.05)
status, output = json.loads(draft.with_suffix(".reply").read_text("ascii"))
print(output)
sys.exit(status)
