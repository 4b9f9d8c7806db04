# written for torch 1.0
# needs: setuptools
import pkg_resources

print(pkg_resources.parse_version("1.10") > pkg_resources.parse_version("1.9"))
