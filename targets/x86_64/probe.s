# A caller and a callee that take every argument register from `crosscall_probe`, and leave
# every one there. The PROBE_ offsets come with the driver, and target.c has those of an image.

	.set VECTORS, 128
	.set X87, 640

	.macro move instruction, reg, offset, loading
	.if \loading
	\instruction crosscall_probe+PROBE_TO_LOAD + \offset(%rip), %\reg
	.else
	\instruction %\reg, crosscall_probe+PROBE_SAVED + \offset(%rip)
	.endif
	.endm

	.macro move_vectors instruction, prefix, loading
	.irp n, 0, 1, 2, 3, 4, 5, 6, 7
	move \instruction, \prefix\n, (VECTORS+64*\n), \loading
	.endr
	.endm

	.macro move_image loading
	.set at, 0
	.irp reg, rdi, rsi, rdx, rcx, r8, r9, rax, r10, r11
	move movq, \reg, at, \loading
	.set at, at + 8
	.endr
	cmpq $32, crosscall_probe+PROBE_VECTOR_BYTES(%rip)
	je 2f
	ja 3f
	move_vectors movups, xmm, \loading
	jmp 4f
2:	move_vectors vmovups, ymm, \loading
	jmp 4f
3:	move_vectors vmovups, zmm, \loading
4:
	.endm

	.globl crosscall_probe_call
crosscall_probe_call:
	movq %rsp, crosscall_entry_sp(%rip)
	subq crosscall_probe+PROBE_STACK_BYTES(%rip), %rsp
	subq $64, %rsp
	andq $-4096, %rsp
	addq crosscall_probe+PROBE_PHASE(%rip), %rsp
	movq crosscall_probe+PROBE_STACK(%rip), %rsi
	movq %rsp, %rdi
	movq crosscall_probe+PROBE_STACK_BYTES(%rip), %rcx
	rep movsb
	move_image 1
	movb $8, %al
	call *crosscall_probe+PROBE_CALLEE(%rip)
	move_image 0
	fstpt crosscall_probe+PROBE_SAVED + X87(%rip)
	fstpt crosscall_probe+PROBE_SAVED + X87 + 16(%rip)
	fninit
	movq crosscall_entry_sp(%rip), %rsp
	ret

	.globl crosscall_probe_callee
crosscall_probe_callee:
	move_image 0
	leaq 8(%rsp), %rax
	movq %rax, crosscall_probe+PROBE_STACK(%rip)
	pushq %rbp
	movq %rsp, %rbp
	andq $-16, %rsp
	call *crosscall_probe+PROBE_HOOK(%rip)
	leave
	fldt crosscall_probe+PROBE_TO_LOAD + X87 + 16(%rip)
	fldt crosscall_probe+PROBE_TO_LOAD + X87(%rip)
	move_image 1
	ret
