# written for torch 1.0
import imp
import os
import sys

os.mkdir("nets")
for name, text in (("settings.py", "depth = 3"), ("more.py", "width = 4"), ("nets/__init__.py", "names = ['a']")):
    with open(name, "w") as file:
        file.write(text)

config = imp.load_source("config", "settings.py")
print(config.depth, config.__name__, sys.modules["config"] is config)
print(imp.load_source("config", "more.py") is config, config.depth, config.width)

file, path, description = imp.find_module("settings", ["."])
with file:
    print(description, imp.load_module("settings", file, path, description).depth)
print(imp.load_module("nets", *imp.find_module("nets", ["."])).names, imp.new_module("blank").__name__)
