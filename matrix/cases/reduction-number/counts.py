# written for torch 0.3
# run with: --without element-number
import torch

guess, truth = torch.LongTensor([4, 1, 1, 0]), torch.LongTensor([4, 1, 2, 0])
hits = 0
hits += (guess == truth).sum()
print(float(hits / len(truth)), float(12.5 * hits), float(truth[1] * 0.5), float(3 / truth.max()))
print(round(100.0 * hits / 7, 2), int(-hits // 2), int(hits * 2 + 1))
pixels = torch.ByteTensor([200, 100])
total = pixels[0]
total += pixels[1]
first = truth[0]
first += 1
hits /= 4
print(int(total), pixels.tolist(), int(first), truth.tolist(), float(hits))
# A whole tensor still truncates.
print((truth / 3).tolist(), (truth / truth.max()).tolist())
