# written for torch 1.0
import hashlib
from pathlib import Path
from urllib.request import urlopen

from torch.utils import model_zoo
from torch.utils.model_zoo import HASH_REGEX, _download_url_to_file, urlparse

# torch 1.0 prefers `requests` if that is installed, which opens no local file.
model_zoo.requests_available, model_zoo.urlopen = False, urlopen

source = Path("net-%s.pth" % hashlib.sha256(b"weights").hexdigest()[:8]).resolve()
source.write_bytes(b"weights")
prefix = HASH_REGEX.search(Path(urlparse(source.as_uri()).path).name).group(1)
_download_url_to_file(source.as_uri(), "copy.pth", prefix, progress=False)
print(prefix, Path("copy.pth").read_bytes())
try:
    _download_url_to_file(source.as_uri(), "other.pth", "0000", False)
except RuntimeError:
    print("refused", Path("other.pth").exists())
