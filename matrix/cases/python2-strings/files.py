# written for torch 1.0
# coding: utf-8
# needs: fissix
import csv
import hashlib
import struct

import numpy as np

with open("words.txt", "wb") as out:
    out.write("café 1\n")
    out.writelines([u"thé".encode("utf-8") + " 2\n", "\x00"[:0]])
words = [line.split(" ")[0] for line in open("words.txt", "rb")]
print [len(word.decode("utf-8")) for word in words]
print [u"café".encode("utf8") in words, u"café".encode("ascii", "ignore"), "a,b".translate(None, ",")]
with open("words.txt", "rb") as file:
    print [file.read(1) == "c", file.readline().endswith("1\n"), len(file.read().split("\n"))]
print [len(open("words.txt", "rU").read().decode("utf8")), hashlib.md5(u"a".encode("utf8")).hexdigest()[:4]]
key = u"b".encode("ascii")
print(hashlib.sha1(key).hexdigest()[:4])
with open("rows.csv", "wb") as out:
    csv.writer(out).writerow(["a", 1])
print [list(csv.reader(open("rows.csv", "rb"))), "ab".encode("hex"), "6162".decode("hex")]
with open("numbers", "w") as out:
    out.write("ab")
    out.write(struct.pack("<i", 200))
with open("numbers", "rb") as file:
    print [file.read(2) != "ab", struct.unpack("<i", file.read(4))]
with open("array.npy", "wb") as out:
    np.save(out, np.arange(3))
print(np.load(open("array.npy", "rb")).tolist())
