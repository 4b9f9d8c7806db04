# written for torch 0.3
size = 4
print(list(range(size / 2)))
