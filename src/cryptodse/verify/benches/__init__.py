"""The cocotb test modules. Each runs inside a simulator, and reads its orders from a file."""
