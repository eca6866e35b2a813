; A game that knows only the documented interface. It reads long words from standard input:
;   the number of instances, and the object of each;
;   for each event: the instance, the event's offset, the energy, and an answer for each call;
;   -1.
; It writes, for each call: the routine's number, d0, d1, a0 and a1; and after each event: -1,
; the table's entry, and the instance with the long word after it.
; It exits with 3 if a handler changes a register that it must keep.

	xdef	_start
GUARD	equ	$600DF00D

	text
_start:
	move.l	#input,d2
read:
	moveq	#3,d0
	moveq	#0,d1
	move.l	#$10000,d3
	trap	#0
	add.l	d0,d2
	tst.l	d0
	bgt.s	read

	lea	(input).l,a2
	lea	(instances).l,a3
	lea	(heap).l,a6
	move.l	(a2)+,d2
	bra.s	created
create:
	move.l	(a2)+,d0
	lea	(bmcl_toplevel).l,a0
	move.l	(4,a0,d0.l*8),(a6)
	move.l	a6,(a3)+
	lea	(bmcl_sizes).l,a0
	adda.l	(a0,d0.l*4),a6
	move.l	#GUARD,(a6)+
	move.l	a6,(a3)+
created:
	subq.l	#1,d2
	bge.s	create
	move.l	a2,(source).l

next_event:
	movea.l	(source).l,a2
	move.l	(a2)+,d0
	blt.w	finish
	lea	(instances).l,a0
	movea.l	(a0,d0.l*8),a6
	move.l	(4,a0,d0.l*8),(limit).l
	move.l	(a2)+,d0
	move.l	(a2)+,(4,a6)
	move.l	a2,(source).l
	move.l	([a6],d0.l),(entry).l
	beq.s	report
	movem.l	(patterns).l,d0-d7/a0-a5
	move.l	a6,-(sp)		; also the argument of a handler in C
	movem.l	d2-d7/a2-a7,(before).l
	movea.l	(entry).l,a0
	jsr	(a0)
	movem.l	d2-d7/a2-a7,(after).l
	addq.l	#4,sp
	lea	(before).l,a0
	lea	(after).l,a1
	moveq	#11,d0
compare:
	cmpm.l	(a0)+,(a1)+
	dbne	d0,compare
	moveq	#3,d1
	tst.w	d0
	bge.s	exit
report:
	movea.l	(sink).l,a0
	move.l	#-1,(a0)+
	move.l	(entry).l,(a0)+
dump:
	move.l	(a6)+,(a0)+
	cmpa.l	(limit).l,a6
	bne.s	dump
	move.l	a0,(sink).l
	bra.w	next_event

finish:
	move.l	#output,d2
write:
	moveq	#4,d0
	moveq	#1,d1
	move.l	(sink).l,d3
	sub.l	d2,d3
	trap	#0
	add.l	d0,d2
	tst.l	d0
	bgt.s	write
	moveq	#0,d1
exit:
	moveq	#1,d0
	trap	#0

; Each routine pushes its number and comes here. All that may be changed is spoiled.
serve:
	move.l	a2,-(sp)
	movea.l	(sink).l,a2
	move.l	(4,sp),(a2)+
	movem.l	d0-d1/a0-a1,(a2)
	lea	(16,a2),a2
	move.l	a2,(sink).l
	movem.l	(patterns).l,d1/a0-a1
	movea.l	(source).l,a2
	move.l	(a2)+,d0
	move.l	a2,(source).l
	movea.l	(sp)+,a2
	addq.l	#4,sp
	tst.l	d1
	rts

	data
sink:	dc.l	output
patterns:
	dc.l	$A0A0A0A1,$A1A1A1A1,$A2A2A2A3,$A3A3A3A3,$A4A4A4A5,$A5A5A5A5,$A6A6A6A7
	dc.l	$A7A7A7A7,$B0B0B0B1,$B1B1B1B1,$B2B2B2B3,$B3B3B3B3,$B4B4B4B5,$B5B5B5B5

	bss
source:	ds.l	1
limit:	ds.l	1
entry:	ds.l	1
before:	ds.l	12
after:	ds.l	12
instances:	ds.l	$1000
heap:	ds.l	$100000
input:	ds.l	$100000
output:	ds.l	$1000000

	text
