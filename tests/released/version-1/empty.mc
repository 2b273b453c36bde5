[M2] (quadlife 0.1.0)
#R B3/S23
#G 130
#N Diehard
#C Seven cells that vanish without trace at generation 130.
4 0 0 0 0
