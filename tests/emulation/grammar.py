#!/usr/bin/env python3
"""Holds the rewriter's table of operands against Khronos's grammar.

Usage: grammar.py GRAMMAR_HPP SPIRV_CORE_GRAMMAR_JSON
"""
import json
import re
import sys
from pathlib import Path
from typing import Any

header = Path(sys.argv[1]).read_text()
grammar: dict[str, Any] = json.loads(Path(sys.argv[2]).read_text())
instructions: dict[int, Any] = {each["opcode"]: each for each in grammar["instructions"]}

# An older grammar may lack these, and nothing else.
NEWER_OPCODES = {4427, 4463, 5110, 5111}
# The rewriter reads the cases of a switch itself, never renames a line's file, and takes a label's id for no operand.
SPECIAL = {"OpSwitch", "OpLine", "OpLabel"}
# What follows these operands is global: the scopes of a memory access, a function's type, a variable's initializer.
ENDS_OPERANDS = {"MemoryAccess", "FunctionControl", "StorageClass", "LoopControl"}


def syntax_of(instruction: Any) -> tuple[bool, list[bool]]:
    """Whether it has a result, and for its first words after that whether each can name a value of a function."""
    kinds: list[str] = []
    for operand in instruction.get("operands", []):
        kinds += [operand["kind"]] * (4 if operand.get("quantifier") == "*" else 1)
        if operand["kind"] == "ImageOperands":
            kinds += ["IdRef"] * 3
    has_result = "IdResultType" in kinds
    is_id = [kind.startswith(("Id", "PairIdRefIdRef")) for kind in kinds]
    end = next((at for at, kind in enumerate(kinds) if kind in ENDS_OPERANDS), None)
    if end is not None:
        is_id[end:] = [False] * (len(kinds) - end + 3)
    return has_result, is_id[2 if has_result else 0:]


problems: list[str] = []
checked = 0
previous = -1
for first, last, result, begin, end in re.findall(r"\{(\d+), (\d+)(?:, (\w+))?(?:, (\d+))?(?:, (\d+))?\}", header):
    if int(first) <= previous:
        problems.append(f"the row of {first} is out of order")
    previous = int(last)
    for opcode in range(int(first), int(last) + 1):
        if opcode not in instructions:
            problems += [] if opcode in NEWER_OPCODES else [f"there is no opcode {opcode}"]
            continue
        has_result, is_id = syntax_of(instructions[opcode])
        start = 3 if has_result else 1
        ours = [not (begin and int(begin) <= at < int(end or 65535)) for at in range(start, start + len(is_id))]
        if has_result != (result != "false") or (ours != is_id and instructions[opcode]["opname"] not in SPECIAL):
            problems.append(f"{instructions[opcode]['opname']} has other operands")
        checked += 1

print(*problems, f"{checked} instructions were checked.", sep="\n")
sys.exit(1 if problems or checked < 200 else 0)
