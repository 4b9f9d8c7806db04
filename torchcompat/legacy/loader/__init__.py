"""torch's data loader as it was from 0.3 to 1.1.

`collate`, `pin_memory`, `signal_handling` and `worker` keep the names that they had in torch 1.1's `_utils`.
"""
