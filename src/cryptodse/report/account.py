"""What a command asked of OpenSSL, for the terminal."""

from collections import defaultdict

from rich.console import Console

from cryptodse.openssl.chips import Chips, Performed
from cryptodse.report.terminal import plain_table


def print_account(console: Console, chips: Chips, where: str | None) -> None:
    """Without a design to name as `where`, there are no cycles."""
    by_algorithm: defaultdict[str, list[Performed]] = defaultdict(list)
    for each in chips.performed:
        by_algorithm[each.operation.algorithm.name].append(each)
    table = plain_table(f"On {where}" if where else "What a design could do")
    table.add_column("Algorithm")
    for heading in ("Calls", "Bytes", *(["Cycles"] if where else [])):
        table.add_column(heading, justify="right")
    for name, performed in (*by_algorithm.items(), ("total", chips.performed)):
        calls = sum(each.calls for each in performed)
        size = sum(each.operation.bytes + each.operation.aad_bytes for each in performed)
        cycles = [sum(each.cycles for each in performed)] if where else []
        table.add_row(name, *(f"{count:,}" for count in (calls, size, *cycles)))
    console.print(table)

    if chips.calls_on_host:
        table = plain_table("Stayed on the host")
        table.add_column("Algorithm")
        for heading in ("Calls", "Bytes"):
            table.add_column(heading, justify="right")
        for name, calls in chips.calls_on_host.items():
            table.add_row(name, f"{calls:,}", f"{chips.bytes_on_host[name]:,}")
        console.print(table)
    console.print("Random numbers and all that is not cryptography always stay on the host.")
