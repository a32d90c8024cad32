"""Kernels as machine code: compiled once, kept in the user's cache, and loaded without Numba."""

import contextlib
import ctypes
import hashlib
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from grundy.model.inspection import summary
from grundy.runtime.budget import Budget
from grundy.runtime.storage import cache_folder, write_cache

_ENTRY = "grundy_kernel"
_LOADED_STEPS, _CACHED_STEPS, _COMPILING_STEPS, NUMBA_STEPS = 5e3, 3e4, 2e5, 8e5
"""What a kernel takes to start: in this process, from the cache, from nothing, and by Numba."""
_MOST_LOADED = 64  # A survey may meet thousands of games.
_COMPILER_BYTES = 150_000_000  # What importing Numba takes.
_LOADER_BYTES = 60_000_000  # What importing llvmlite takes.


class UnsuitableError(Exception):
    """The compiled engine cannot take this question. The message says why."""


class Source(Protocol):
    @property
    def digest(self) -> str: ...

    @property
    def by_numba(self) -> bool: ...

    def build(self) -> tuple[str, str]:
        """An LLVM module, and the name of the C function in it."""


class Kernel:
    def __init__(self, machine_code: bytes) -> None:
        llvm = _llvm()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
        self._engine.finalize_object()
        self.address = self._engine.get_function_address(_ENTRY)
        self.call = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p)(self.address)


_loaded: dict[str, Kernel] = {}


def start_up_steps(program: Source, for_size: float = 0) -> float:
    """How long Python should work rather than wait for this kernel.

    This depends on the cache. So it may choose only between engines that give the same labels and
    count the same work.
    """
    if program.digest in _loaded:
        return _LOADED_STEPS
    if any(_folder().glob(f"{program.digest[:32]}-*")):
        return _CACHED_STEPS
    return NUMBA_STEPS if program.by_numba else _COMPILING_STEPS + for_size


def load(program: Source, budget: Budget) -> Kernel:
    if kernel := _loaded.get(program.digest):
        return kernel
    if "llvmlite.binding" not in sys.modules and budget.room() < _LOADER_BYTES:
        raise UnsuitableError("the memory limit leaves no room for compiled code")
    machine_code = kept(program.digest[:32], lambda: _compile_patiently(program, budget))
    if len(_loaded) >= _MOST_LOADED:
        _loaded.clear()
    kernel = _loaded[program.digest] = Kernel(machine_code)
    return kernel


def kept(name: str, make: Callable[[], bytes]) -> bytes:
    """From the cache, or else made and put there."""
    path = _folder() / f"{name}-{_toolchain()}"
    if (content := _read(path)) is None:
        content = make()
        write_cache(path, _seal(path, content) + content)
    return content


def _compile_patiently(program: Source, budget: Budget) -> bytes:
    """Compile on another thread, since LLVM can neither be interrupted nor survive it."""
    if program.by_numba and "numba" not in sys.modules and budget.room() < _COMPILER_BYTES:
        raise UnsuitableError("the memory limit leaves no room for the compiler")
    result: Future[bytes] = Future()

    def work() -> None:
        try:
            result.set_result(_compile(program))
        except Exception as error:
            result.set_exception(UnsuitableError(f"the compiler failed with {summary(error)}"))

    threading.Thread(target=work, name="grundy compiler").start()
    while not wait([result], timeout=0.02).done:
        budget.report("Compiling", 0)
    return result.result()


def _compile(program: Source) -> bytes:
    llvm, target = _llvm(), _target()
    text, name = program.build()
    module = llvm.parse_assembly(text)
    # Keep only the entry, so that the code needs nothing of Numba's when it is loaded.
    for symbol in (*module.functions, *module.global_variables):
        if symbol.name == name:
            symbol.name = _ENTRY
        elif not symbol.is_declaration:
            symbol.linkage = "internal"
    passes = llvm.create_pass_builder(target, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(module, passes)
    missing = [
        f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")
    ]
    if missing:
        raise LookupError(f"the kernel needs {', '.join(missing)}")
    return bytes(target.emit_object(module))


@cache
def _llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    return llvm


@cache
def processor() -> tuple[str, str]:
    features = ""
    with contextlib.suppress(RuntimeError):
        features = _llvm().get_host_cpu_features().flatten()
    return _llvm().get_host_cpu_name(), features


def has_carryless() -> bool:
    """Whether the processor multiplies polynomials of 64 bits."""
    arm = _llvm().get_process_triple().startswith(("aarch64", "arm64"))
    return ("+aes" if arm else "+pclmul") in processor()[1].split(",")


def _target() -> Any:
    target = _llvm().Target.from_triple(_llvm().get_process_triple())
    cpu, features = processor()
    return target.create_target_machine(cpu=cpu, features=features, opt=3, jit=True)


@cache
def _toolchain() -> str:
    """A name for all but the program that machine code depends on."""
    llvm = _llvm()
    digest = hashlib.sha256(
        repr((llvm.get_process_triple(), llvm.llvm_version_info, processor())).encode()
    )
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _folder() -> Path:
    return cache_folder() / "kernels"


def _seal(path: Path, machine_code: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + machine_code).digest()


def _read(path: Path) -> bytes | None:
    """The machine code in a cache file, unless it is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    seal, machine_code = content[:32], content[32:]
    return machine_code if seal == _seal(path, machine_code) else None
