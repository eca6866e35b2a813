; A complete game, as small as can be: it creates the guard of guard.bmcl, raises a list of events
; on him, and prints what he does. Only `print` and `quit` are for Linux.
;
;   opsmith compile guard.bmcl
;   m68k-linux-gnu-as --mri -m68030 guard.s -o guard.o
;   m68k-linux-gnu-as --mri -m68030 host.s -o host.o
;   m68k-linux-gnu-ld host.o guard.o -o game
;   qemu-m68k -cpu m68030 ./game

	xdef	_start,game_turn,game_forward,game_fire,game_stop,game_playerangle
	xref	bmcl_toplevel,bmcl_sizes,bmcl_field_energy
	xref	bmcl_event_init,bmcl_event_playerhit,bmcl_event_seeplayer
	xref	bmcl_event_endturn,bmcl_event_moveobstruct

	text
_start:
	moveq	#0,d0			; the first object
	bsr.s	create
	lea	(events).l,a2		; handlers keep a2
next_event:
	move.l	(a2)+,d0
	blt.s	quit
	bsr.s	raise
	bra.s	next_event
quit:
	moveq	#1,d0
	moveq	#0,d1
	trap	#0

; Creates an instance of the object with index d0, and leaves it in a6.
create:
	movea.l	(free).l,a6		; this memory is all zeros
	lea	(bmcl_sizes).l,a0
	move.l	(a0,d0.l*4),d1
	add.l	d1,(free).l
	lea	(bmcl_toplevel).l,a0
	move.l	(4,a0,d0.l*8),(a6)
	move.l	#bmcl_field_energy,d0
	move.l	#100,(a6,d0.l)
	move.l	#bmcl_event_init,d0

; Raises the event with offset d0 on the instance in a6.
raise:
	move.l	([a6],d0.l),d0
	beq.s	ignored
	movea.l	d0,a0
	jmp	(a0)
ignored:
	rts

; The routines that the script calls. A real game would start the action on the instance in a6,
; with the argument in d0, and raise its end event on a later frame.
game_turn:
	lea	(said_turn).l,a0
	bra.s	print
game_forward:
	lea	(said_forward).l,a0
	bra.s	print
game_fire:
	lea	(said_fire).l,a0
	bra.s	print
game_stop:
	lea	(said_stop).l,a0
	bra.s	print
game_playerangle:
	moveq	#45,d0			; a query answers in d0
	rts

; Prints the string at a0. Like any routine of the game, it keeps d2-d7 and a2-a6.
print:
	movem.l	d2-d3,-(sp)
	move.l	a0,d2
	moveq	#-1,d3
measure:
	addq.l	#1,d3
	tst.b	(a0)+
	bne.s	measure
	moveq	#4,d0
	moveq	#1,d1
	trap	#0
	movem.l	(sp)+,d2-d3
	rts

	data
free:	dc.l	heap
events:	dc.l	bmcl_event_seeplayer,bmcl_event_endturn
	dc.l	bmcl_event_playerhit,bmcl_event_playerhit,bmcl_event_playerhit
	dc.l	bmcl_event_seeplayer,bmcl_event_endturn,bmcl_event_moveobstruct
	dc.l	-1
said_turn:	dc.b	'turn',10,0
said_forward:	dc.b	'forward',10,0
said_fire:	dc.b	'fire',10,0
said_stop:	dc.b	'stop',10,0
	even

	bss
heap:	ds.l	1024

	end
