
# What the engine's Microsoft x64 callers and callees share. It follows the System V runtime.

# Fills the volatile registers.
	.globl crosscall_ms_poison
crosscall_ms_poison:
	movabsq $POISON, %rax
	.irp reg, rcx, rdx, r8, r9, r10, r11
	movq %rax, %\reg
	.endr
	movq %rax, %xmm0
	punpcklqdq %xmm0, %xmm0
	.irp n, 1, 2, 3, 4, 5
	movaps %xmm0, %xmm\n
	.endr
	ret

# Before a call: poison, and a value of its own in each register that only this convention keeps.
	.globl crosscall_ms_mark
crosscall_ms_mark:
	movq ms_marks(%rip), %rsi
	movq ms_marks+16(%rip), %rdi
	.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	movups ms_marks+16*(\n-4)(%rip), %xmm\n
	.endr
	jmp crosscall_ms_poison

# The end of each caller. The guard checks the registers that System V keeps too.
	.globl crosscall_ms_leave
crosscall_ms_leave:
	.irp n, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	pcmpeqb ms_marks+16*(\n-4)(%rip), %xmm\n
	pand %xmm\n, %xmm6
	.endr
	pmovmskb %xmm6, %eax
	xorl $0xffff, %eax
	xorq ms_marks(%rip), %rsi
	xorq ms_marks+16(%rip), %rdi
	orq %rsi, %rax
	orq %rdi, %rax
	jz crosscall_leave
	orl $FAULT_SAVED_REGISTER, crosscall_faults(%rip)
	jmp crosscall_leave

# The start of each callee, under two return addresses.
	.globl crosscall_ms_enter
crosscall_ms_enter:
	testb $15, %spl
	jz 1f
	orl $FAULT_STACK_ALIGNMENT, crosscall_faults(%rip)
1:	ret

# The end of each callee. The shadow space is its own, however few the arguments.
	.globl crosscall_ms_return
crosscall_ms_return:
	.irp offset, 8, 16, 24, 32
	movq %r10, \offset(%rsp)
	.endr
	ret

	.data
	.balign 16
ms_marks:
	.irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12
	.quad POISON + 0x100 * \n, POISON - 0x100 * \n
	.endr
	.text
