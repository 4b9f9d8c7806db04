"""Old behaviour as ordinary functions and classes, a file for each subject. Private: see `torchcompat.old`."""
