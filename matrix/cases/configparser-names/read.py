# written for torch 1.0
import configparser
import io

parser = configparser.SafeConfigParser()
parser.readfp(io.StringIO("[net]\ndepth = 3"))
print(parser.getint("net", "depth"))
