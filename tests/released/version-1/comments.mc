[M2] (quadlife 0.1.0)
#R B3/S23
#N Two gliders – été
#O A. N. Other
#C First remark: x = 3, y = 3 and [code] stay text.
#C
#C   An indented one, with a $ and a !
#C > quoted, `ticked` & <b>bold</b> &amp; =SUM(A1)
$$$$$$$.*.....*$
..*$***...**$
*$*$
4 0 0 1 0
4 2 3 0 0
5 0 4 0 5
