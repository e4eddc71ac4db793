import json
from pathlib import Path

import texts

assert json.loads(Path(texts.__file__).with_name("ops.json").read_text())["ids"] == [0, 1]
