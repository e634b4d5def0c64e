	lda	#2
	sta	$4014
