	lda	fractions,x
	lsr	a
	lsr	a
	lsr	a
	lsr	a
	lsr	a
	lsr	a
