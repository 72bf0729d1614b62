
# The System V probe sets and saves every register of this convention, and its caller leaves room
# for the shadow space. Its callee only needs to keep more registers.

	.macro move_kept instruction, reg, offset, restoring
	.if \restoring
	\instruction ms_kept + \offset(%rip), %\reg
	.else
	\instruction %\reg, ms_kept + \offset(%rip)
	.endif
	.endm

	.macro move_all_kept restoring
	move_kept movq, rsi, 8, \restoring
	move_kept movq, rdi, 16, \restoring
	.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	move_kept movups, xmm\n, (16*(\n-4)), \restoring
	.endr
	.endm

crosscall_ms_probe_callee:
	popq ms_kept(%rip)		# so that the stack arguments stay where they are
	move_all_kept 0
	xorl %esi, %esi			# a pointer that the caller keeps there is no argument
	xorl %edi, %edi
	call crosscall_probe_callee
	move_all_kept 1
	pushq ms_kept(%rip)
	ret

	.lcomm ms_kept, 192
