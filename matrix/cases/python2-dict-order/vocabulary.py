# written for torch 1.0
counts = {}
for word in "the bird has a red head".split():
    counts[word] = counts.get(word, 0) + 1
ids = {word: index for index, word in enumerate(counts)}
print(sorted(ids.items()))
