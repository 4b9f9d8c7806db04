# written for torch 1.0
# needs: scipy
from scipy.stats import ortho_group

print(ortho_group.rvs(3, random_state=0)[0].round(4).tolist())
