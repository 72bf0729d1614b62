# A caller and a callee that take every argument register from `crosscall_probe`, and leave
# every one there. The driver's Probe gives its layout, and target.c that of an image.

	.set CALLEE, 0
	.set HOOK, 8
	.set STACK, 16
	.set STACK_BYTES, 24
	.set PHASE, 32
	.set TO_LOAD, 64
	.set SAVED, 64 + 1024
	.set REALS, 128

# Leaves the address of the Probe in t5.
	.macro move_image instruction, image
	lla t5, crosscall_probe
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	\instruction a\n, \image + 8 * \n(t5)
	f\instruction fa\n, \image + REALS + 8 * \n(t5)
	.endr
	.endm

	.globl crosscall_probe_call
crosscall_probe_call:
	mv t6, ra
	lla t5, crosscall_probe
	ld t2, STACK_BYTES(t5)
	sub t0, sp, t2
	addi t0, t0, -64
	li t1, -4096
	and t0, t0, t1
	ld t1, PHASE(t5)
	add t0, t0, t1
	call crosscall_enter
	ld t0, STACK(t5)
	mv t1, sp
	call crosscall_copy
	move_image ld, TO_LOAD
	ld t1, CALLEE(t5)
	jalr t1
	move_image sd, SAVED
	tail crosscall_leave

	.globl crosscall_probe_callee
crosscall_probe_callee:
	move_image sd, SAVED
	sd sp, STACK(t5)
	addi sp, sp, -16
	sd ra, (sp)
	ld t1, HOOK(t5)
	jalr t1
	ld ra, (sp)
	addi sp, sp, 16
	move_image ld, TO_LOAD
	ret
