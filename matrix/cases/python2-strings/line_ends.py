# written for torch 1.0
# needs: fissix
import csv

with open("labels.txt", "wb") as out:
    out.write("cat,1\r\ndog,2\r\n")
print [line[:-2] for line in open("labels.txt")]
print [len(open("labels.txt", mode).read().split("\r\n")) for mode in ("r", "r+", "rU")]
print list(csv.reader(open("labels.txt")))
