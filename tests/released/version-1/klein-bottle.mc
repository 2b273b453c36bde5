[M2] (quadlife 0.1.0)
#R B3/S2-i34q:K24*,18
#G 25
#N Acorn
#O Charles Corderman, 1971
#C Seven cells that churn until generation 5206, and settle with 633.
$$$.......*$.......*$
$$*$**$**$
4 0 0 1 2
