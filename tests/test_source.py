import re
from collections import Counter
from pathlib import Path

import playground

PACKAGE = Path(playground.__file__).parent
SOURCES = {path: path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}


def test_no_two_public_classes_share_a_name():
    names = Counter(re.findall(r"^class ([A-Z]\w*)", "\n".join(SOURCES.values()), re.MULTILINE))
    assert names["World"] == 1
    assert [name for name, count in names.items() if count > 1] == []


def test_only_worlds_ask_which_class_of_world_they_have():
    asking = [path for path, text in SOURCES.items() if re.search(r"isinstance\(.*\wWorld\b", text)]
    assert [path for path in asking if path.parent.name != "worlds"] == []
