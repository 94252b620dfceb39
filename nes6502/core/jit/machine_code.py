"""Making object files for the host's processor, and loading them. It needs LLVM, and not numba."""

import contextlib
import ctypes
from functools import cache
from typing import Any

from llvmlite import binding as llvm

TABLE = "addresses"  # each object file has one, of what can be used from outside


@cache
def host() -> tuple[str, str, str]:
    """Its triple, its processor and that one's features."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    features = ""
    with contextlib.suppress(RuntimeError):  # on some systems the processor's name has to do
        features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_machine(stands_alone: bool = False) -> Any:
    """As numba has it. Code that names nothing outside its file can have shorter jumps."""
    triple, cpu, features = host()
    if not stands_alone:
        reloc = "static" if triple.startswith("x86") else "default"
        target = llvm.Target.from_triple(triple)
        return target.create_target_machine(cpu, features, 3, reloc, "jitdefault", jit=True)
    triple += "-elf" * ("windows" in triple)  # the only format that LLVM loads there
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu, features, 2, "pic", "small", jit=True)


def optimise(module: Any, level: int = 3) -> None:
    builder = llvm.create_pass_builder(target_machine(), llvm.create_pipeline_tuning_options(level))
    builder.getModulePassManager().run(module, builder)


def object_file_from(code: str, inlined: bytes) -> bytes:
    """Of LLVM code that calls only the functions in that bitcode, which are inlined and folded."""
    machine, module = target_machine(stands_alone=True), llvm.parse_assembly(code)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    forms = llvm.parse_bitcode(inlined)
    forms.triple = module.triple
    for function in forms.functions:
        if not function.is_declaration:
            function.linkage = "linkonce_odr"
    module.link_in(forms)
    optimise(module, 2)
    object_file: bytes = machine.emit_object(module)
    return object_file


def load_table(object_file: bytes, length: int, stands_alone: bool = False) -> list[int]:
    """Gives the addresses in its `TABLE`. It stays loaded, for a thread may be running it."""
    machine, empty = target_machine(stands_alone), llvm.parse_assembly("")
    empty.triple = machine.triple
    # llvmlite's own memory manager keeps a file's sections together, as short jumps need.
    engine = llvm.create_mcjit_compiler(empty, machine, use_lmm=stands_alone or None)
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    table = (ctypes.c_int64 * length).from_address(engine.get_global_value_address(TABLE))
    engine.detach()
    return table[:]
