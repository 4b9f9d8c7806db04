# written for torch 1.0
# needs: gym
import gym

env = gym.make("CartPole-v1")
env.seed(1)
print(env.reset().shape)
state, reward, done, info = env.step(0)
print(state.shape, reward, done)
