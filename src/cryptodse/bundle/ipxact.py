"""A bundle's IP-XACT component (IEEE 1685-2014).

PeakRDL writes the memory map, from the declarations that build the registers. It knows nothing of
ports, parameters and files, so those are added to its XML.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from peakrdl_ipxact import IPXACTExporter
from systemrdl.compiler import RDLCompiler

from cryptodse.bundle.render import render
from cryptodse.bundle.wrapper import TOP, GenerateTop
from cryptodse.interfaces.memory_map import REGISTERS_BASE
from cryptodse.interfaces.registers import Access

_NAMESPACE = "http://www.accellera.org/XMLSchema/IPXACT/1685-2014"
_VENDOR, _LIBRARY = "cryptodse", "ip"
# In SystemRDL, where a field that hardware writes is volatile.
_FIELD_PROPERTIES = {
    Access.WRITE_ONLY: "sw = w; hw = r;",
    Access.READ_ONLY: "sw = r; hw = w; reset = 0;",
    Access.CLEARED_BY_WRITE: "sw = rw; hw = rw; we; onwrite = wclr; reset = 0;",
    Access.QUEUE: "sw = rw; hw = rw; we; onread = ruser; onwrite = wuser;",
}


def component_xml(
    plan: GenerateTop, *, name: str, version: str, ports: Sequence[Any], rtl: Sequence[str]
) -> str:
    """`ports` holds each port's name, direction and width."""
    component = Element(f"{{{_NAMESPACE}}}component")
    _add_fields(component, vendor=_VENDOR, library=_LIBRARY, name=name, version=version)
    if plan.windows:
        component.append(_memory_maps(plan))
    _add_model(component, plan, [("clk", "in", 1), ("rst", "in", 1), *ports])
    file_set = _add_fields(_add(component, "fileSets/fileSet"), name="rtl")
    for path in rtl:
        _add_fields(_add(file_set, "file"), name=path, fileType="verilogSource")
    ElementTree.register_namespace("ipxact", _NAMESPACE)
    ElementTree.indent(component)
    return ElementTree.tostring(component, encoding="UTF-8", xml_declaration=True).decode() + "\n"


def _memory_maps(plan: GenerateTop) -> Element:
    with tempfile.TemporaryDirectory() as scratch:
        source, exported = Path(scratch, "registers.rdl"), Path(scratch, "registers.xml")
        source.write_text(
            render("registers.rdl", plan=plan, base=REGISTERS_BASE, properties=_FIELD_PROPERTIES)
        )
        compiler = RDLCompiler()
        compiler.compile_file(str(source))
        IPXACTExporter().export(compiler.elaborate(), str(exported))
        (maps,) = ElementTree.parse(exported).iter(f"{{{_NAMESPACE}}}memoryMaps")
    for register in maps.iter(f"{{{_NAMESPACE}}}register"):
        _sum_up_fields(register)
    return maps


def _sum_up_fields(register: Element) -> None:
    """PeakRDL gives only fields an access, and a register with none counts as read-write."""
    accesses = {each.text for each in register.iterfind("{*}field/{*}access")}
    summary = _add_fields(
        Element("summary"),
        volatile=str(register.find("{*}field/{*}volatile") is not None).lower(),
        access=accesses.pop() if len(accesses) == 1 else "read-write",
    )
    first_field = [*register].index(register.findall("{*}field")[0])
    register[first_field:first_field] = [*summary]


def _add_model(component: Element, plan: GenerateTop, ports: Sequence[Any]) -> None:
    model = _add(component, "model")
    _add_fields(_add(model, "views/view"), name="rtl", componentInstantiationRef="verilog")
    module = _add(model, "instantiations/componentInstantiation")
    _add_fields(module, name="verilog", language="verilog", moduleName=TOP)
    if plan.parameters:
        parameters = _add(module, "moduleParameters")
        for each in plan.parameters:
            parameter = _add(parameters, "moduleParameter")
            parameter.attrib = {"parameterId": each.name, "resolve": "user", "type": "int"}
            _add_fields(parameter, name=each.name, value=each.default)
    _add_fields(_add(module, "fileSetRef"), localName="rtl")
    declared = _add(model, "ports")
    for name, direction, bits in ports:
        port = _add_fields(_add(declared, "port"), name=name)
        wire = _add_fields(_add(port, "wire"), direction=direction)
        if bits > 1:
            _add_fields(_add(wire, "vectors/vector"), left=bits - 1, right=0)


def _add(parent: Element, path: str) -> Element:
    """Add nested elements, and return the innermost."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, f"{{{_NAMESPACE}}}{tag}")
    return parent


def _add_fields(parent: Element, **fields: object) -> Element:
    for tag, value in fields.items():
        _add(parent, tag).text = str(value)
    return parent
