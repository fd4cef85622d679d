# A kernel that turns on x86-64 paging, starts one of its two processes, and leaves it spinning in user mode.

        .set P, 0x1
        .set W, 0x2
        .set U, 0x4
        .set PS, 0x80
        .set G, 0x100
        .set XD, 0x80000000             # In an entry's upper half.

        .macro entry table, index, target, flags, upper=0
        .org \table - start + 8 * \index
        .long \target + \flags, \upper
        .endm

        .set pages, 0
        .macro page name
        .set pages, pages + 1
        .org pages * 4096
\name:
        .endm

        .text
        .code32
        .globl start
start:  jmp boot
        .balign 4
        .long 0x1badb002, 0, -0x1badb002    # Multiboot, which QEMU's -kernel loads.

boot:   mov $0xa0, %eax                 # PAE and global pages.
        mov %eax, %cr4
        mov $parent_l4, %eax
        mov %eax, %cr3
        mov $0xc0000080, %ecx           # EFER: long mode, and XD.
        rdmsr
        or $0x900, %eax
        wrmsr
        mov $0x80010011, %eax           # Paging, which the kernel's writes obey too.
        mov %eax, %cr0
        lgdt descriptors
        ljmp $8, $long_mode

        .code64
long_mode:
        mov $0xffffffff80000000, %rax   # The kernel's stack is in the upper half.
        mov $kernel_stack_top, %esp
        add %rax, %rsp
        mov $0x7ffffffff000, %rax
        push $0x1b
        push %rax
        push $2
        push $0x13
        push $0x400000
        iretq

        .balign 8
gdt:    .quad 0, 0x00209b0000000000, 0x0020fb0000000000, 0x0000f30000000000
descriptors:
        .word 31
        .long gdt

        page text
        push $0x5a
        mov 0x401000, %al
        movb $0x2a, 0x402010
1:      jmp 1b

        page constants
        .ascii "Pagewalk"
        page parent_data
        page untouched
        .byte 0x77
        page parent_stack
        page child_data
        page child_stack
        page kernel_stack
        .set kernel_stack_top, kernel_stack + 4096

        # Entry 510 of each root points to the root itself, which lets the kernel reach every table.
        .macro process name
        page \name\()_l4
        entry \name\()_l4, 0, \name\()_l3, P+W+U
        entry \name\()_l4, 255, \name\()_stack_l3, P+W+U
        entry \name\()_l4, 510, \name\()_l4, P+W, XD
        entry \name\()_l4, 511, kernel_l3, P+W
        page \name\()_l3
        entry \name\()_l3, 0, \name\()_l2, P+W+U
        page \name\()_l2
        entry \name\()_l2, 0, boot_l1, P+W
        entry \name\()_l2, 2, \name\()_l1, P+W+U
        page \name\()_l1
        entry \name\()_l1, 0, text, P+U
        entry \name\()_l1, 1, constants, P+U, XD
        entry \name\()_l1, 2, \name\()_data, P+W+U, XD
        entry \name\()_l1, 3, untouched, P+U, XD
        page \name\()_stack_l3
        entry \name\()_stack_l3, 511, \name\()_stack_l2, P+W+U
        page \name\()_stack_l2
        entry \name\()_stack_l2, 511, \name\()_stack_l1, P+W+U
        page \name\()_stack_l1
        entry \name\()_stack_l1, 510, \name\()_stack, P+W+U, XD
        .endm

        process parent
        process child

        page boot_l1                    # The code above runs here while paging comes on.
        entry boot_l1, 256, start, P
        page kernel_l3
        entry kernel_l3, 510, kernel_l2, P+W
        page kernel_l2
        entry kernel_l2, 0, 0, P+W+PS+G
        page end
