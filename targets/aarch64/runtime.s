// What the engine's AArch64 callers and callees share.

	.set POISON, 0xdeadbeefbadc0de5	// not a valid address
	.set HEADROOM, 256		// for code that writes just above its frame

	.macro address reg, symbol
	adrp \reg, \symbol
	add \reg, \reg, :lo12:\symbol
	.endm

	.macro fault_unless condition, fault
	b.\condition 1f
	address x14, crosscall_faults
	ldr w15, [x14]
	orr w15, w15, #\fault
	str w15, [x14]
1:
	.endm

// Fills all that a call may change: the upper halves of v8 to v15 too.
	.globl crosscall_poison
crosscall_poison:
	ldr x0, =POISON
	.irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
	mov x\n, x0
	.endr
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
	dup v\n\().2d, x0
	.endr
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	mov v\n\().d[1], x0
	.endr
	ret

// Copies x11 bytes, at least one, from x9 to x10.
	.globl crosscall_copy
crosscall_copy:
	ldrb w12, [x9], #1
	strb w12, [x10], #1
	subs x11, x11, #1
	b.ne crosscall_copy
	ret

// The same, spoiling the source: an argument passed by reference is the callee's to change.
	.globl crosscall_consume
crosscall_consume:
	ldrb w12, [x9]
	strb w12, [x10], #1
	mvn w12, w12
	strb w12, [x9], #1
	subs x11, x11, #1
	b.ne crosscall_consume
	ret

	.globl crosscall_check_alignment
crosscall_check_alignment:
	mov x9, sp
	tst x9, #15
	fault_unless eq, FAULT_STACK_ALIGNMENT
	ret

// The start of each caller: x9 is its frame and x17 its return address. They are kept in
// memory, so that the callee-saved registers reach the guard as the callee left them.
	.globl crosscall_enter
crosscall_enter:
	address x10, caller_state
	mov x11, sp
	stp x11, x17, [x10]
	str x9, [x10, #16]
	mov sp, x9
	ret

	.globl crosscall_leave
crosscall_leave:
	address x10, caller_state
	ldr x9, [x10, #16]
	cmp sp, x9
	fault_unless eq, FAULT_STACK_POINTER
	ldp x11, x30, [x10]
	mov sp, x11
	ret

// Applies `instruction` to each callee-saved register, and the return address, at sp.
	.macro each_saved instruction
	.set at, 0
	.irp reg, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, d8, d9, d10, d11, d12, d13, d14, d15
	\instruction \reg, [sp, #HEADROOM + at]
	.set at, at + 8
	.endr
	.endm

// void crosscall_guard(void (*caller)(void))
// Runs a caller among poison, then checks all that a function must leave as it was.
	.globl crosscall_guard
crosscall_guard:
	sub sp, sp, #HEADROOM + 160
	each_saved str
	address x10, guard_state
	mov x11, sp
	mrs x12, fpcr
	stp x11, x12, [x10]
	str x0, [x10, #16]
	ldr x9, =POISON
	.irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	add x\n, x9, #\n
	.endr
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	add x10, x9, #\n
	fmov d\n, x10
	.endr
	bl crosscall_poison
	address x17, guard_state
	ldr x17, [x17, #16]
	blr x17

	address x10, guard_state
	ldp x11, x12, [x10]
	cmp sp, x11
	fault_unless eq, FAULT_STACK_POINTER
	mov sp, x11
	mrs x13, fpcr
	cmp x12, x13
	b.eq 2f
	msr fpcr, x12
	fault_unless eq, FAULT_CONTROL_STATE

2:	ldr x9, =POISON
	cmp x9, x9
	.irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
	sub x10, x\n, x9
	ccmp x10, #\n, #0, eq
	.endr
	.irp n, 8, 9, 10, 11, 12, 13, 14, 15
	fmov x10, d\n
	sub x10, x10, x9
	ccmp x10, #\n, #0, eq
	.endr
	fault_unless eq, FAULT_SAVED_REGISTER
	each_saved ldr
	add sp, sp, #HEADROOM + 160
	ret
	.ltorg

	.data
	.balign 8
caller_state:	.quad 0, 0, 0	// sp on entry, return address, sp at the call
guard_state:	.quad 0, 0, 0	// sp, fpcr, the caller
	.text
