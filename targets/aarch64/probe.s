// A caller and a callee that take every argument register from `crosscall_probe`, and leave
// every one there. The PROBE_ offsets come with the driver, and target.c has those of an image.

	.set VECTORS, 128

// Leaves the address of the Probe in x16.
	.macro move_image instruction, image
	address x16, crosscall_probe
	\instruction x8, [x16, #\image]
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\instruction x\n, [x16, #\image + 8 + 8 * \n]
	\instruction q\n, [x16, #\image + VECTORS + 16 * \n]
	.endr
	.endm

	.globl crosscall_probe_call
crosscall_probe_call:
	mov x17, x30
	address x16, crosscall_probe
	ldp x11, x12, [x16, #PROBE_STACK_BYTES]	// and PROBE_PHASE
	sub x9, sp, x11
	sub x9, x9, #64
	and x9, x9, #-4096
	add x9, x9, x12
	bl crosscall_enter
	ldp x9, x11, [x16, #PROBE_STACK]		// and PROBE_STACK_BYTES
	mov x10, sp
	bl crosscall_copy
	move_image ldr, PROBE_TO_LOAD
	ldr x16, [x16, #PROBE_CALLEE]
	blr x16
	move_image str, PROBE_SAVED
	b crosscall_leave

	.globl crosscall_probe_callee
crosscall_probe_callee:
	move_image str, PROBE_SAVED
	mov x9, sp
	str x9, [x16, #PROBE_STACK]
	str x30, [sp, #-16]!
	ldr x16, [x16, #PROBE_HOOK]
	blr x16
	ldr x30, [sp], #16
	move_image ldr, PROBE_TO_LOAD
	ret
