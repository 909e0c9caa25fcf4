"""The basic rules of APB4."""

from cryptodse.verify.formal.monitor import Monitor, Port


def watch_apb_subordinate(monitor: Monitor, port: Port) -> None:
    accesses = port.psel & port.penable
    is_due = monitor.past(port.psel & ~(port.penable & port.pready))
    rule = port.rule("APB phases", "a cycle of setup is followed by access, until pready")
    monitor.require(rule, accesses == is_due, of_design=False)
    rule = port.rule("APB holds", "address, direction, strobes and data hold until pready")
    holds = monitor.stable(port.paddr, port.pwrite, port.pstrb, port.pwdata)
    monitor.require(rule, holds, when=is_due, of_design=False)
    rule = port.rule("APB aligned", "an address is that of a word")
    monitor.require(rule, port.paddr[:2] == 0, when=port.psel, of_design=False)

    rule = port.rule("APB answer", "pready is high only in an access, and pslverr only with it")
    monitor.require(rule, accesses & port.pready, when=port.pready | port.pslverr, of_design=True)
    monitor.witness(port.rule("an access", "ends well"), accesses & port.pready & ~port.pslverr)
    monitor.left_out.append(port.rule("APB answer", "every access ends"))
