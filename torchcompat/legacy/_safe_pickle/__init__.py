"""Reading pickles that hold plain data, without running code from them."""
