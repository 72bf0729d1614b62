# A caller and a callee that take every argument register from `crosscall_probe`, and leave
# every one there. The PROBE_ offsets come with the driver, and target.c has those of an image.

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
	ld t2, PROBE_STACK_BYTES(t5)
	sub t0, sp, t2
	addi t0, t0, -64
	li t1, -4096
	and t0, t0, t1
	ld t1, PROBE_PHASE(t5)
	add t0, t0, t1
	call crosscall_enter
	ld t0, PROBE_STACK(t5)
	mv t1, sp
	call crosscall_copy
	move_image ld, PROBE_TO_LOAD
	ld t1, PROBE_CALLEE(t5)
	jalr t1
	move_image sd, PROBE_SAVED
	tail crosscall_leave

	.globl crosscall_probe_callee
crosscall_probe_callee:
	move_image sd, PROBE_SAVED
	sd sp, PROBE_STACK(t5)
	addi sp, sp, -16
	sd ra, (sp)
	ld t1, PROBE_HOOK(t5)
	jalr t1
	ld ra, (sp)
	addi sp, sp, 16
	move_image ld, PROBE_TO_LOAD
	ret
