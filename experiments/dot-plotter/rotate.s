; The two bits go round through the carry, which is the shorter way.
	lda	fractions,x
	asl	a
	rol	a
	rol	a
	and	#3
