
; What follows serves the objects with too many states for constant tables. Each of their
; instances has a table of its own, which bmcl_settle rebuilds. A set of actions is a long word
; with a bit for each.

; In the instance:
bmcl_rt_first	equ	bmcl_rt	; the record of the innermost context, or 0
bmcl_rt_object	equ	bmcl_rt+4	; the object's descriptor
bmcl_rt_default	equ	bmcl_rt+8	; not 0 until a default handler waits or enters a context
bmcl_rt_awaited	equ	bmcl_rt+12	; the offset of the awaited event, or 0
bmcl_rt_action	equ	bmcl_rt+16	; the action that this event ends, or 0
bmcl_rt_base	equ	bmcl_rt+20	; sp when the handler began
bmcl_rt_kept	equ	bmcl_rt+24	; the end of what the wait keeps
bmcl_rt_table	equ	bmcl_rt+28

; In the record of a context, after the pointer to the next record outwards:
bmcl_cx_parent	equ	4	; the context that it nests in, or 0
bmcl_cx_table	equ	8	; its handlers, or 0 while it is not active
bmcl_cx_actions	equ	12	; the actions that keep it alive
bmcl_cx_running	equ	16	; how many of its blocks the running code is in
bmcl_cx_waiting	equ	20	; how many the waiting code is in
bmcl_cx_star	equ	24	; not 0 if default handlers are off
bmcl_cx_needed	equ	28	; not 0 if a context inside it lives

; In a descriptor, after the pointer to the default handlers:
bmcl_ob_kept	equ	4	; the offset in the instance of what a wait keeps
bmcl_ob_notes	equ	8	; for each action, the offset of its end event and an entry

; The actions d0 have ended, and no script is to run.
bmcl_note:
	movem.l	d2-d7,-(sp)
	bsr.w	bmcl_start
	bra.s	bmcl_settle

; Runs the handler a0 of the object a1, in the context at offset d1 (0 for none), for an event
; that ends the actions d0.
bmcl_run:
	movem.l	d2-d7,-(sp)
	move.l	sp,(bmcl_rt_base,a6)
	move.l	a1,(bmcl_rt_object,a6)
	move.l	d1,d2
	bsr.w	bmcl_start
	tst.l	d2
	seq	(bmcl_rt_default,a6)
	beq.s	bmcl_run_call
	movea.l	a6,a1
	adda.l	d2,a1
	addq.l	#1,(bmcl_cx_running,a1)
bmcl_run_call:
	jsr	(a0)

; Ends the contexts that nothing keeps alive, rebuilds the table and returns to the game.
bmcl_settle:
	lea	(bmcl_rt_table,a6),a1
	move.l	a1,(a6)
	movea.l	#bmcl_table_size,a0
	adda.l	a1,a0
	move.l	a0,d5	; d5: the end of the table
bmcl_settle_clear:
	clr.l	(a1)+
	cmpa.l	d5,a1
	bne.s	bmcl_settle_clear
	moveq	#0,d2	; d2: the actions that keep any context alive
	moveq	#0,d3	; d3: not 0 if default handlers are off
	lea	(bmcl_rt_first,a6),a1
bmcl_settle_next:
	move.l	(a1),d4
	beq.s	bmcl_settle_defaults
	movea.l	d4,a0
	clr.l	(bmcl_cx_running,a0)
	move.l	(bmcl_cx_actions,a0),d0
	or.l	d0,d2
	or.l	(bmcl_cx_waiting,a0),d0
	or.l	(bmcl_cx_needed,a0),d0
	bne.s	bmcl_settle_lives
	move.l	(a0),(a1)
	clr.l	(bmcl_cx_table,a0)
	bra.s	bmcl_settle_next
bmcl_settle_lives:
	clr.l	(bmcl_cx_needed,a0)
	or.l	(bmcl_cx_star,a0),d3
	move.l	(bmcl_cx_parent,a0),d0
	beq.s	bmcl_settle_merge
	movea.l	d0,a1
	st	(bmcl_cx_needed,a1)
bmcl_settle_merge:
	movea.l	(bmcl_cx_table,a0),a0
	bsr.s	bmcl_merge
	movea.l	d4,a1
	bra.s	bmcl_settle_next
bmcl_settle_defaults:
	tst.l	d3
	bne.s	bmcl_settle_notes
	movea.l	(bmcl_rt_object,a6),a0
	movea.l	(a0),a0
	bsr.s	bmcl_merge
bmcl_settle_notes:
	movea.l	(bmcl_rt_object,a6),a0
	addq.l	#bmcl_ob_notes,a0
bmcl_settle_note:
	movea.l	(a6),a1
	move.l	(a0)+,d0
	beq.s	bmcl_settle_wait
	adda.l	d0,a1
	move.l	(a0)+,d1
	move.l	d2,d0
	asr.l	#1,d2
	andi.l	#1,d0
	beq.s	bmcl_settle_note
	tst.l	(a1)
	bne.s	bmcl_settle_note
	move.l	d1,(a1)
	bra.s	bmcl_settle_note
bmcl_settle_wait:
	move.l	(bmcl_rt_awaited,a6),d0
	beq.s	bmcl_settle_init
	adda.l	d0,a1
	move.l	#bmcl_resume,(a1)
bmcl_settle_init:
	or.l	(bmcl_rt_first,a6),d0
	beq.s	bmcl_settle_done
	clr.l	(bmcl_rt_table,a6)	; init is only for an idle instance
bmcl_settle_done:
	movem.l	(sp)+,d2-d7
	rts

; Fills the entries that are still 0 from the table a0.
bmcl_merge:
	movea.l	(a6),a1
bmcl_merge_next:
	move.l	(a0)+,d0
	tst.l	(a1)+
	bne.s	bmcl_merge_taken
	move.l	d0,(-4,a1)
bmcl_merge_taken:
	cmpa.l	d5,a1
	bne.s	bmcl_merge_next
	rts

; The actions d0 now keep alive just the contexts that the running code is in. Keeps a0.
bmcl_start:
	lea	(bmcl_rt_first,a6),a1
bmcl_start_next:
	move.l	(a1),d1
	beq.s	bmcl_start_done
	movea.l	d1,a1
	or.l	d0,(bmcl_cx_actions,a1)
	tst.l	(bmcl_cx_running,a1)
	bne.s	bmcl_start_next
	eor.l	d0,(bmcl_cx_actions,a1)
	bra.s	bmcl_start_next
bmcl_start_done:
	rts

; Ends all actions, and a wait for the end of one.
bmcl_stop:
	lea	(bmcl_rt_first,a6),a1
bmcl_stop_next:
	move.l	(a1),d1
	beq.s	bmcl_stop_wait
	movea.l	d1,a1
	clr.l	(bmcl_cx_actions,a1)
	tst.l	(bmcl_rt_action,a6)
	beq.s	bmcl_stop_next
	clr.l	(bmcl_cx_waiting,a1)
	bra.s	bmcl_stop_next
bmcl_stop_wait:
	tst.l	(bmcl_rt_action,a6)
	bne.s	bmcl_cancel
	rts

; A default handler's first wait or context ends all that went before. Keeps d0 and d1.
bmcl_take_over:
	tst.l	(bmcl_rt_default,a6)
	beq.s	bmcl_take_over_done
	clr.l	(bmcl_rt_default,a6)
bmcl_take_over_next:
	tst.l	(bmcl_rt_first,a6)
	beq.s	bmcl_cancel
	movea.l	(bmcl_rt_first,a6),a1
	move.l	(a1),(bmcl_rt_first,a6)
	clr.l	(bmcl_cx_table,a1)
	bra.s	bmcl_take_over_next
bmcl_cancel:
	clr.l	(bmcl_rt_awaited,a6)
	clr.l	(bmcl_rt_action,a6)
bmcl_take_over_done:
	rts

; Enters the context whose record is at offset d0 and whose handlers are at d1.
bmcl_enter_exclusive:
	bsr.s	bmcl_enter
	st	(bmcl_cx_star,a0)
	rts
bmcl_enter:
	bsr.s	bmcl_take_over
	movea.l	a6,a0
	adda.l	d0,a0
	tst.l	(bmcl_cx_table,a0)
	bne.s	bmcl_enter_active
	move.l	d1,(bmcl_cx_table,a0)
	clr.l	(bmcl_cx_actions,a0)
	clr.l	(bmcl_cx_running,a0)
	clr.l	(bmcl_cx_waiting,a0)
	clr.l	(bmcl_cx_star,a0)
	move.l	(bmcl_rt_first,a6),(a0)
	move.l	a0,(bmcl_rt_first,a6)
	movea.l	a0,a1
bmcl_enter_outwards:
	move.l	(a1),d0
	beq.s	bmcl_enter_parent
	movea.l	d0,a1
	tst.l	(bmcl_cx_running,a1)
	beq.s	bmcl_enter_outwards
bmcl_enter_parent:
	move.l	d0,(bmcl_cx_parent,a0)
bmcl_enter_active:
	addq.l	#1,(bmcl_cx_running,a0)
	rts

; Waits for the event at offset d0, which ends the action d1. The registers and the frames of the
; waiting code go into the instance.
bmcl_wait:
	bsr.s	bmcl_take_over
	move.l	d0,(bmcl_rt_awaited,a6)
	move.l	d1,(bmcl_rt_action,a6)
	lea	(bmcl_rt_first,a6),a1
bmcl_wait_next:
	move.l	(a1),d0
	beq.s	bmcl_wait_keep
	movea.l	d0,a1
	move.l	(bmcl_cx_running,a1),(bmcl_cx_waiting,a1)
	bra.s	bmcl_wait_next
bmcl_wait_keep:
	movem.l	d2-d7,-(sp)
	bsr.s	bmcl_find_kept
bmcl_wait_copy:
	move.l	(sp)+,(a0)+
	cmpa.l	(bmcl_rt_base,a6),sp
	bne.s	bmcl_wait_copy
	move.l	a0,(bmcl_rt_kept,a6)
	bra.w	bmcl_settle

bmcl_find_kept:
	movea.l	(bmcl_rt_object,a6),a0
	movea.l	(bmcl_ob_kept,a0),a0
	adda.l	a6,a0
	rts

; The entry of an awaited event. It returns into the code that waited.
bmcl_resume:
	movem.l	d2-d7,-(sp)
	move.l	sp,(bmcl_rt_base,a6)
	clr.l	(bmcl_rt_default,a6)
	move.l	(bmcl_rt_action,a6),d0
	bsr.w	bmcl_start
	bsr.w	bmcl_cancel
	lea	(bmcl_rt_first,a6),a1
bmcl_resume_next:
	move.l	(a1),d0
	beq.s	bmcl_resume_frames
	movea.l	d0,a1
	move.l	(bmcl_cx_waiting,a1),(bmcl_cx_running,a1)
	clr.l	(bmcl_cx_waiting,a1)
	bra.s	bmcl_resume_next
bmcl_resume_frames:
	bsr.s	bmcl_find_kept
	movea.l	(bmcl_rt_kept,a6),a1
bmcl_resume_copy:
	move.l	-(a1),-(sp)
	cmpa.l	a0,a1
	bne.s	bmcl_resume_copy
	movem.l	(sp)+,d2-d7
	rts
