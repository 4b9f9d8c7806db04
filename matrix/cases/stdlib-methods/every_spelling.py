# written for torch 1.0
import array
import base64
import threading
from xml.etree import ElementTree

box = ElementTree.fromstring("<box><x>1</x><y><x>2</x></y></box>")
print([child.tag for child in box.getchildren()], [node.text for node in box.getiterator("x")])
print(len(ElementTree.ElementTree(box).getiterator()), threading.current_thread().isAlive())
values = array.array("B")
values.fromstring(b"ab")
print(values.tostring(), base64.decodestring(base64.encodestring(b"ab")))
