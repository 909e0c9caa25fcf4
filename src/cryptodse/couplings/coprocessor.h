/* The coprocessor transport. The instructions touch no memory, so loads may move past them. */
#pragma once

ENGINE_INLINE void port_command(uint32_t command, uint32_t out_bytes)
{
    __asm__ volatile(INSN_COMMAND "x0, %z0, %z1" ::"rJ"(command), "rJ"(out_bytes));
}

ENGINE_INLINE void port_push(uint32_t word) { __asm__ volatile(INSN_PUSH "x0, %0, x0" ::"r"(word)); }

ENGINE_INLINE void port_push_pair(uint32_t first, uint32_t second)
{
    __asm__ volatile(INSN_PUSH_PAIR "x0, %0, %1" ::"r"(first), "r"(second));
}

ENGINE_INLINE uint32_t port_pop(void)
{
    uint32_t word;
    __asm__ volatile(INSN_POP "%0, x0, x0" : "=r"(word));
    return word;
}

ENGINE_INLINE uint32_t port_error(void)
{
    uint32_t status;
    __asm__ volatile(INSN_STATUS "%0, x0, x0" : "=r"(status));
    return status;
}

ENGINE_INLINE void port_reset(void) { __asm__ volatile(INSN_RESET "x0, x0, x0"); }

ENGINE_INLINE void port_turn(void) {} /* instructions reach the core in order */

#ifdef POLL_LIMIT
ENGINE_INLINE uint32_t port_poll(void)
{
    uint32_t flags;
    __asm__ volatile(INSN_POLL "%0, x0, x0" : "=r"(flags));
    return flags;
}
#endif
