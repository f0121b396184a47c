"""Making the weights that ship in the package from the examples in bench/training."""
