# written for torch 1.0
# needs: torchtext
from torchtext import data

text = data.Field(lower=True, batch_first=True)
fields = [("text", text)]
lines = data.Dataset([data.Example.fromlist([line], fields) for line in ("A cat sat", "a dog")], fields)
text.build_vocab(lines)
print(text.vocab.itos)
for batch in data.BucketIterator(lines, batch_size=2, shuffle=False):
    print(batch.text.tolist())
