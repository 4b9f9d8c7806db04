# written for torch 1.0
# needs: gym
import gym

for name, action in (("Pendulum-v0", [0.5]), ("CartPole-v1", 1)):
    env = gym.make(name)
    env.seed(1)
    env.reset()
    state = env.step(action)[0]
    print(state.dtype, [round(float(value), 4) for value in state])
