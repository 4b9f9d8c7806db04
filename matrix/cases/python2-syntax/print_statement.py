# written for torch 0.3
compile('print "epoch", 1', "train.py", "exec")
