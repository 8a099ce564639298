"""Measures one row of `./lab bench` in a process that also holds PyTorch.

usage: torch_host.py LIBRARY PEERS_FILE FUNCTION JOB ANSWER_FILE

The timing and checking stay in C++. This only turns the arguments into tensors, without copying
them, and lends the peer to the timer. A peer is a function in a lecture's peers.py: it takes the
arguments of `solve` by name, arrays as flat uint8 tensors, and returns the work to time.
"""

import ctypes
import json
import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

PER_THREAD_STREAM = 2  # cudaStreamPerThread, on which the timer records its events


class DeviceBytes:
    """Device memory that belongs to someone else, in a form that PyTorch can view."""

    def __init__(self, address: int, size: int) -> None:
        self.__cuda_array_interface__ = {
            "shape": (size,),
            "typestr": "|u1",
            "data": (address, False),
            "version": 2,
        }


def reporting_failure(action: Callable[..., object]) -> Callable[..., int]:
    """An exception cannot cross into C++, so it becomes a status."""

    def guarded(*arguments: object) -> int:
        try:
            action(*arguments)
        except Exception:
            traceback.print_exc()
            return 1
        return 0

    return guarded


def measure(library: str, peers_file: str, function: str, job: str) -> dict[str, Any]:
    try:
        import torch
    except ImportError:
        return {"skipped": "PyTorch is not installed"}
    if not torch.cuda.is_available():
        return {"skipped": "this PyTorch cannot use the GPU"}

    make_peer = runpy.run_path(peers_file)[function]
    torch.cuda.set_stream(torch.cuda.ExternalStream(PER_THREAD_STREAM))
    work: list[Callable[[], object]] = []

    def convert(value: float | dict[str, int]) -> object:
        if isinstance(value, dict):
            return torch.as_tensor(DeviceBytes(value["address"], value["bytes"]), device="cuda")
        return int(value) if float(value).is_integer() else value

    def prepare(text: bytes) -> None:
        work[:] = [make_peer({name: convert(value) for name, value in json.loads(text).items()})]

    measure_row = ctypes.CDLL(library).lab_measure_row
    measure_row.restype = ctypes.c_char_p
    answer: dict[str, Any] = json.loads(
        measure_row(
            job.encode(),
            ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p)(reporting_failure(prepare)),
            ctypes.CFUNCTYPE(ctypes.c_int)(reporting_failure(lambda: work[0]())),
        )
    )
    return {**answer, "peer_version": f"PyTorch {torch.__version__}"}


if __name__ == "__main__":
    Path(sys.argv[5]).write_text(json.dumps(measure(*sys.argv[1:5])))
