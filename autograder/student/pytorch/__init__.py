"""These probes need PyTorch. Only an exercise that uses it imports them."""
