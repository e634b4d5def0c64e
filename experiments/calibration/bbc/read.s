	lda	($70),y
