
; d0 = d0 / d1. The two divisors that would trap or overflow are dealt with apart.
bmcl_divide:
	addq.l	#1,d1
	beq.s	bmcl_divide_negate
	subq.l	#1,d1
	beq.s	bmcl_divide_zero
	divs.l	d1,d0
	rts
bmcl_divide_negate:
	neg.l	d0
	rts

; d0 = d0 % d1.
bmcl_remainder:
	addq.l	#1,d1
	beq.s	bmcl_divide_zero
	subq.l	#1,d1
	beq.s	bmcl_divide_done
	divsl.l	d1,d1:d0
	move.l	d1,d0
bmcl_divide_done:
	rts
bmcl_divide_zero:
	moveq	#0,d0
	rts
