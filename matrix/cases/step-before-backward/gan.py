# written for torch 1.0
import torch

generator, discriminator = torch.nn.Linear(2, 2), torch.nn.Linear(2, 1)
optimizer = torch.optim.SGD(discriminator.parameters(), lr=0.1)
score = discriminator(generator(torch.ones(3, 2))).mean()
score.backward(retain_graph=True)
optimizer.step()
(-score).backward()
