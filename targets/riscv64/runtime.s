# What the engine's RISC-V callers and callees share. They keep their return address in t6.

	.option norelax			# a callee may have spoilt gp

	.set POISON, 0xdeadbeefbadc0de5	# neither a valid address nor NaN-boxed
	.set HEADROOM, 256		# for code that writes just above its frame
	.set GUARD_FRAME, HEADROOM + 208

	.macro fault_unless_equal a, b, fault
	beq \a, \b, 1f
	lla t3, crosscall_faults
	lw t4, (t3)
	ori t4, t4, \fault
	sw t4, (t3)
1:
	.endm

# Fills all that a call may change, but t6.
	.globl crosscall_poison
crosscall_poison:
	li t0, POISON
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	mv a\n, t0
	fmv.d.x fa\n, t0
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	fmv.d.x ft\n, t0
	.endr
	ret

# The last step before the other side runs.
	.globl crosscall_poison_temporaries
crosscall_poison_temporaries:
	li t0, POISON
	.irp n, 1, 2, 3, 4, 5, 6
	mv t\n, t0
	.endr
	ret

# Copies t2 bytes, at least one, from t0 to t1.
	.globl crosscall_copy
crosscall_copy:
	add t2, t2, t1
1:	lbu t3, (t0)
	sb t3, (t1)
	addi t0, t0, 1
	addi t1, t1, 1
	bne t1, t2, 1b
	ret

# The same, spoiling the source: an argument passed by reference is the callee's to change.
	.globl crosscall_consume
crosscall_consume:
	add t2, t2, t1
1:	lbu t3, (t0)
	sb t3, (t1)
	not t3, t3
	sb t3, (t0)
	addi t0, t0, 1
	addi t1, t1, 1
	bne t1, t2, 1b
	ret

# Stores the number in t0 at t1, in t2 bytes: cut short, or extended with its sign.
	.globl crosscall_store
crosscall_store:
	add t2, t2, t1
1:	sb t0, (t1)
	srai t0, t0, 8
	addi t1, t1, 1
	bne t1, t2, 1b
	ret

	.globl crosscall_check_alignment
crosscall_check_alignment:
	andi t0, sp, 15
	fault_unless_equal t0, zero, FAULT_STACK_ALIGNMENT
	ret

# The word that came, in t0, must be t1 or t2.
	.globl crosscall_check_upper_bits
crosscall_check_upper_bits:
	beq t0, t1, 2f
	fault_unless_equal t0, t2, FAULT_EXTENSION
2:	ret

# The start of each caller: t0 is its frame and t6 its return address. They are kept in
# memory, so that the callee-saved registers reach the guard as the callee left them.
	.globl crosscall_enter
crosscall_enter:
	lla t1, caller_state
	sd sp, (t1)
	sd t6, 8(t1)
	sd t0, 16(t1)
	mv sp, t0
	ret

	.globl crosscall_leave
crosscall_leave:
	lla t1, caller_state
	ld t0, 16(t1)
	fault_unless_equal sp, t0, FAULT_STACK_POINTER
	ld sp, (t1)
	ld ra, 8(t1)
	ret

# Applies `instruction` to each callee-saved register, and the return address, at sp.
	.macro each_saved instruction
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	\instruction s\n, HEADROOM + 16 * \n(sp)
	f\instruction fs\n, HEADROOM + 16 * \n + 8(sp)
	.endr
	\instruction ra, HEADROOM + 192(sp)
	.endm

# Checks a register against guard_state, which t1 points to, and puts it right.
	.macro restore reg, offset, fault
	ld t0, \offset(t1)
	fault_unless_equal \reg, t0, \fault
	mv \reg, t0
	.endm

# void crosscall_guard(void (*caller)(void))
# Runs a caller among poison, then checks all that a function must leave as it was.
	.globl crosscall_guard
crosscall_guard:
	addi sp, sp, -GUARD_FRAME
	each_saved sd
	lla t1, guard_state
	frrm t0
	sd sp, (t1)
	sd gp, 8(t1)
	sd tp, 16(t1)
	sd t0, 24(t1)
	sd a0, 32(t1)
	li t0, POISON
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	addi s\n, t0, 1 + \n
	addi t1, t0, 13 + \n
	fmv.d.x fs\n, t1
	.endr
	call crosscall_poison
	call crosscall_poison_temporaries
	ld t1, guard_state + 32
	jalr t1

	lla t1, guard_state
	restore sp, 0, FAULT_STACK_POINTER
	restore gp, 8, FAULT_SAVED_REGISTER
	restore tp, 16, FAULT_SAVED_REGISTER
	frrm t2
	restore t2, 24, FAULT_CONTROL_STATE
	fsrm t2
	li t0, POISON
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	addi t1, t0, 1 + \n
	fault_unless_equal s\n, t1, FAULT_SAVED_REGISTER
	addi t1, t0, 13 + \n
	fmv.x.d t2, fs\n
	fault_unless_equal t2, t1, FAULT_SAVED_REGISTER
	.endr
	each_saved ld
	addi sp, sp, GUARD_FRAME
	ret

	.data
	.balign 8
caller_state:	.quad 0, 0, 0		# sp on entry, return address, sp at the call
guard_state:	.quad 0, 0, 0, 0, 0	# sp, gp, tp, the rounding mode, the caller
	.globl crosscall_widened
crosscall_widened:	.quad 0, 0	# a value on its way to registers or the stack
	.text
