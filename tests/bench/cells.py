"""Runs each paragraph of standard input as a cell of the kernel moonlab, and prints what the cells print."""
import sys

from jupyter_client.manager import run_kernel

with run_kernel(kernel_name="moonlab") as client:
    for cell in sys.stdin.read().split("\n\n"):
        assert client.execute_interactive(cell)["content"]["status"] == "ok"
