# What the engine's x86-64 callers and callees share.

	.set POISON, 0xdeadbeefbadc0de5	# not a valid address
	.set HEADROOM, 256		# for code that writes just above its frame

# Fills the general and SSE registers that a call may change.
	.globl crosscall_poison
crosscall_poison:
	movabsq $POISON, %rax
	.irp reg, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	movq %rax, %\reg
	.endr
	movq %rax, %xmm0
	punpcklqdq %xmm0, %xmm0
	.irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movaps %xmm0, %xmm\n
	.endr
	ret

# The start of each callee: the direction flag is clear, and the processor is not in MMX mode.
	.globl crosscall_check_entry
crosscall_check_entry:
	fnstenv -32(%rsp)
	fldcw -32(%rsp)
	movzwl -24(%rsp), %r10d		# the tags; in MMX mode no register is empty (binary 11)
	leal (%r10, %r10), %r11d
	andl %r10d, %r11d
	testl $0xaaaa, %r11d
	jz 1f
	pushfq
	popq %r10
	testl $0x400, %r10d
	jz 2f
1:	orl $FAULT_CONTROL_STATE, crosscall_faults(%rip)
	cld
2:	ret

# The end of each caller.
	.globl crosscall_leave
crosscall_leave:
	cmpq crosscall_call_sp(%rip), %rsp
	je 1f
	orl $FAULT_STACK_POINTER, crosscall_faults(%rip)
1:	movq crosscall_entry_sp(%rip), %rsp
	ret

# void crosscall_guard(void (*caller)(void))
# Runs a caller among poison, then checks all that a function must leave as it was.
	.globl crosscall_guard
crosscall_guard:
	.irp reg, rbx, rbp, r12, r13, r14, r15
	pushq %\reg
	.endr
	subq $HEADROOM + 8, %rsp
	movq %rsp, guard_sp(%rip)
	movq %rdi, guarded(%rip)
	stmxcsr control_before(%rip)
	fnstcw control_before+4(%rip)
	.set n, 0
	.irp reg, rbx, rbp, r12, r13, r14, r15
	.set n, n + 1
	movabsq $POISON + n, %\reg
	.endr
	call crosscall_poison
	call *guarded(%rip)

	cmpq guard_sp(%rip), %rsp
	je 1f
	orl $FAULT_STACK_POINTER, crosscall_faults(%rip)
	movq guard_sp(%rip), %rsp

1:	movabsq $POISON, %rax
	xorl %ecx, %ecx
	.irp reg, rbx, rbp, r12, r13, r14, r15
	incq %rax
	xorq %rax, %\reg
	orq %\reg, %rcx
	.endr
	jz 1f
	orl $FAULT_SAVED_REGISTER, crosscall_faults(%rip)

1:	stmxcsr (%rsp)
	fnstcw 4(%rsp)
	movl (%rsp), %eax
	xorl control_before(%rip), %eax
	andl $0xffc0, %eax		# the control bits
	movw 4(%rsp), %cx
	xorw control_before+4(%rip), %cx
	orw %cx, %ax
	pushfq
	popq %rcx
	andl $0x400, %ecx		# the direction flag
	orl %ecx, %eax
	jz 1f
	orl $FAULT_CONTROL_STATE, crosscall_faults(%rip)
	cld
	ldmxcsr control_before(%rip)
	fldcw control_before+4(%rip)

1:	fnstenv (%rsp)
	fldcw (%rsp)			# which fnstenv changes
	cmpw $0xffff, 8(%rsp)		# the tags: every register is empty
	je 1f
	orl $FAULT_FLOAT_STACK, crosscall_faults(%rip)
	fninit

1:	addq $HEADROOM + 8, %rsp
	.irp reg, r15, r14, r13, r12, rbp, rbx
	popq %\reg
	.endr
	ret

	.data
	.balign 8
	.globl crosscall_upper_poison, crosscall_entry_sp, crosscall_call_sp
crosscall_upper_poison:	.quad POISON & 0xffffffff00000000
crosscall_entry_sp:	.quad 0
crosscall_call_sp:	.quad 0
guard_sp:		.quad 0
guarded:		.quad 0
control_before:		.quad 0
	.text
