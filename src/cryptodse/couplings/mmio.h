/* The mmio transport. */
#pragma once

ENGINE_INLINE void port_command(uint32_t command, uint32_t out_bytes)
{
    REG_OUT_BYTES = out_bytes;
    REG_COMMAND = command;
}

ENGINE_INLINE void port_push(uint32_t word) { REG_DATA = word; }

ENGINE_INLINE void port_push_pair(uint32_t first, uint32_t second)
{
    REG_DATA = first;
    REG_DATA = second;
}

ENGINE_INLINE uint32_t port_pop(void) { return REG_DATA; }
ENGINE_INLINE uint32_t port_error(void) { return REG_STATUS; }
ENGINE_INLINE void port_reset(void) { REG_STATUS = 0; }

/* A bus keeps writes in order, and reads, but may let one kind pass the other. */
ENGINE_INLINE void port_turn(void) { CDSE_FENCE(); }

#ifdef POLL_LIMIT
ENGINE_INLINE uint32_t port_poll(void) { return REG_POLL; }
#endif
