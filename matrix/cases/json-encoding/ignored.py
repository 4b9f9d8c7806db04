# written for torch 1.0
import io
import json

print(json.loads("[1]", encoding="utf-8"), json.load(io.StringIO("[2]"), encoding="gbk"))
