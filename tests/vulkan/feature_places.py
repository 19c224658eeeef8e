#!/usr/bin/env python3
"""Holds the library's sTypes, struct lengths and member positions against Vulkan's registry.

Usage: feature_places.py LIST_FEATURES VK_XML
"""

import subprocess
import sys
from xml.etree import ElementTree


def structs_by_stype(registry: ElementTree.Element) -> dict[int, tuple[str, list[str]]]:
    """Each struct's name and its members after sType and pNext."""
    numbers: dict[str, int] = {}
    for owner in [registry, *registry.iter("extension")]:
        for enum in owner.iter("enum"):
            extension = enum.get("extnumber") or owner.get("number")
            if extension and enum.get("offset"):
                numbers[enum.attrib["name"]] = 10**9 + (int(extension) - 1) * 1000 + int(enum.attrib["offset"])
            elif enum.get("value", "").isdigit():
                numbers[enum.attrib["name"]] = int(enum.attrib["value"])
    structs: dict[int, tuple[str, list[str]]] = {}
    for struct in registry.iter("type"):
        members = struct.findall("member")
        if members and members[0].get("values") in numbers:
            names = [member.findtext("name", "") for member in members[2:]]
            structs[numbers[members[0].attrib["values"]]] = (struct.attrib["name"], names)
    return structs


def main(program: str, registry_path: str) -> None:
    registry = ElementTree.parse(registry_path).getroot()
    structs = structs_by_stype(registry)
    extensions = {each.get("name") for each in registry.iter("extension") if each.get("supported") != "disabled"}
    agreed = 0
    newer: list[str] = []
    for line in subprocess.check_output([program], text=True).splitlines():
        name, extension, stype, number = line.split(",")
        if int(stype) not in structs or (extension and extension not in extensions):
            newer.append(name or stype)
            continue
        struct, members = structs[int(stype)]
        if name:
            assert members[int(number)] == name.removesuffix(" (NV)"), f"{line} is wrong for {struct}"
        else:
            assert int(number) == (55 if members == ["features"] else len(members)), f"{line} is wrong for {struct}"
        agreed += 1
    print(f"{agreed} places agree. Newer than this registry: {', '.join(newer) or 'none'}")
    assert agreed >= 150


if __name__ == "__main__":
    main(*sys.argv[1:])
