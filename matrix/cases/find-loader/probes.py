# written for torch 1.0
import importlib
import pkgutil

for find in (importlib.find_loader, pkgutil.find_loader, pkgutil.get_loader):
    print(find("json") is not None, find("wave") is not None, find("no_such_module"))
